// LU with partial pivoting by one warp, on a matrix in any memory and layout, in one code for every
// size. Lane l has the rows l and l + 32, which never move. It factors a panel of columns in its
// registers, and then passes the later columns by them.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/gpu/division.hpp>
#include <botrys/detail/lu/signs.hpp>

namespace botrys::detail::gpu {

/// The signs of doubt in one column k of U.
template <class Real>
struct ColumnSigns {
  Real terms = 0, largest = 0;

  /// For each j < k, with the sizes of l(k,j) and u(j,k).
  BOTRYS_DEVICE void include(Real l, Real u) {
    terms += l * u;
    largest = larger(largest, u);
  }
};

template <class T, int Rows>
class WarpElimination {
  using Real = RealOf<T>;
  static constexpr int panel = is_complex<T> ? 4 : 8, never = 1 << 20;

 public:
  /// One column b is fused, unless it has no data.
  BOTRYS_DEVICE WarpElimination(int lane, Matrix<T> a, int n, Matrix<T> b)
      : lane_(lane), n_(n), a_(a), b_(b) {
    each_row([&](int r, int row) BOTRYS_INLINED {
      lines_[r] = &a(smaller(row, n - 1), 0);
      y_[r] = b.data == nullptr ? T{} : b(smaller(row, n - 1), 0);
      steps_[r] = row < n ? never : -1;
    });
  }

  /// Returns the status.
  BOTRYS_DEVICE int factor(Singular singular) {
    int largest = 0;
    bool finite_b = true;
    each_row([&](int r, int) BOTRYS_INLINED { finite_b &= is_finite(y_[r]); });
    BOTRYS_UNROLL_BY_4 for (int j = 0; j < n_; ++j) {
      each_row([&](int r, int) BOTRYS_INLINED {
        largest = larger(largest, binade(largest_part(entry(r, j))));
      });
    }
    largest = GroupMax<warp_size>{largest}.finish();
    if (lanes_where(!finite_b) != 0 || largest > 2 * Format<Real>::bias) return status::not_finite;
    BOTRYS_ROLLED for (int first = 0; first < n_; first += panel) {
      load_panel(first);
      const int end = smaller(first + panel, n_);
      BOTRYS_ROLLED for (int k = first; k < end; ++k) step(k, end - k);
      sync_warp();
      if (first + panel < n_) follow(first);
    }
    return overflowed_ ? status::overflow : check(largest, singular);
  }

  /// Overwrites b with the solution, and returns whether that is finite.
  BOTRYS_DEVICE bool back_substitute() {
    T x{}, own[Rows];
    BOTRYS_UNROLL_BY_4 for (int k = n_ - 1; k >= 0; --k) {
      each_row([&](int r, int) BOTRYS_INLINED { own[r] = divisions_[r](y_[r]); });
      x = from_row(own, pivot_row(k));
      each_row([&](int r, int) BOTRYS_INLINED {
        y_[r] = subtract_product(y_[r], steps_[r] < k && steps_[r] >= 0 ? entry(r, k) : T{}, x);
      });
    }
    each_row([&](int r, int row) BOTRYS_INLINED {
      if (row < n_) b_(steps_[r], 0) = own[r];
    });
    return is_finite(x);  // the first unknown depends on all others
  }

  /// Moves the rows to where LAPACK's interchanges would. Lane 0 calls interchanged(k, p) for each.
  template <class Interchanged>
  BOTRYS_DEVICE void order_rows(Interchanged interchanged) const {
    int places[Rows];
    each_row([&](int r, int row) BOTRYS_INLINED { places[r] = row; });
    BOTRYS_ROLLED for (int k = 0; k < n_; ++k) {
      const int place = from_row(places, pivot_row(k));
      each_row([&](int r, int) BOTRYS_INLINED { places[r] = places[r] == k ? place : places[r]; });
      if (lane_ == 0) interchanged(k, place);
      T column[Rows];
      each_row([&](int r, int row) BOTRYS_INLINED { column[r] = row < n_ ? entry(r, k) : T{}; });
      sync_warp();
      each_row([&](int r, int row) BOTRYS_INLINED {
        if (row < n_) a_(steps_[r], k) = column[r];
      });
    }
  }

 private:
  /// By a pivot that `scale` brings into the safe range.
  struct Division {
    Real scale;
    T inverse;

    BOTRYS_DEVICE T operator()(T x) const { return scaled(scale, x) * inverse; }
  };
  template <class F>
  BOTRYS_DEVICE void each_row(F f) const {
    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) f(r, lane_ + r * warp_size);
  }

  BOTRYS_DEVICE T& entry(int r, int j) const {
    return lines_[r][j * static_cast<int>(a_.column_stride)];
  }

  template <class Value>
  static BOTRYS_DEVICE Value from_row(const Value (&values)[Rows], int row) {
    if constexpr (std::is_integral_v<Value>) {
      return shuffle<warp_size>(row < warp_size ? values[0] : values[Rows - 1], row);
    } else {
      return shuffle<warp_size>(
          Rows == 1 ? values[0] : pick(row < warp_size, values[0], values[Rows - 1]), row);
    }
  }

  BOTRYS_DEVICE int pivot_row(int k) const { return from_row(pivot_rows_, k); }

  BOTRYS_DEVICE void load_panel(int first) {
    sync_warp();
    BOTRYS_UNROLL for (int t = 0; t < panel; ++t) {
      each_row([&](int r, int)
                   BOTRYS_INLINED { held_[t][r] = entry(r, smaller(first + t, n_ - 1)); });
    }
    sync_warp();
  }

  /// Returns the row with the largest entry in the first register.
  BOTRYS_DEVICE int search(Real scale) const {
    int best = -1;
    each_row([&](int r, int row) BOTRYS_INLINED {
      best =
          larger(best, pivot_key(scaled(scale, held_[0][r]), steps_[r] == never ? 63 - row : -1));
    });
    return ~GroupMax<warp_size>{best}.finish() & 63;
  }

  /// It moves the `width` columns that are left of the panel one register down, so that it can be a
  /// loop.
  BOTRYS_DEVICE void step(int k, int width) {
    int p = search(1);
    T pivot = from_row(held_[0], p), multipliers[Rows];
    Division divided{1, reciprocal_in_range(pivot)};
    if (__builtin_expect(!in_safe_range(size(pivot)), 0)) {
      divided.scale = size(pivot) < 1 ? 16 / Format<Real>::epsilon : Real(1) / 128;
      p = search(divided.scale);  // keys cannot tell subnormals apart
      pivot = from_row(held_[0], p);
      divided.inverse = size(pivot) == 0 ? T{} : reciprocal_in_range(scaled(divided.scale, pivot));
      overflowed_ |= !is_finite(pivot);
    }
    each_row([&](int r, int row) BOTRYS_INLINED {
      pivot_rows_[r] = row == k ? p : pivot_rows_[r];
      divisions_[r] = row == p ? divided : divisions_[r];
      steps_[r] = row == p ? k : steps_[r];
      const T kept = pick(steps_[r] > k, divided(held_[0][r]), held_[0][r]);
      if (row < n_) entry(r, k) = kept;
      multipliers[r] = pick(steps_[r] > k, kept, T{});
    });
    const auto eliminate = [&](const T(&column)[Rows], T(&result)[Rows]) BOTRYS_INLINED {
      const T u = from_row(column, p);
      each_row([&](int r, int)
                   BOTRYS_INLINED { result[r] = subtract_product(column[r], multipliers[r], u); });
    };
    eliminate(y_, y_);
    BOTRYS_UNROLL for (int t = 1; t < panel; ++t) {
      if (t % 4 == 0 && t >= width) break;
      eliminate(held_[t], held_[t - 1]);
    }
  }

  /// As in_kernel::judge, with the rows where they are.
  BOTRYS_DEVICE int check(int largest, Singular singular) const {
    ColumnSigns<Real> signs[Rows];
    BOTRYS_UNROLL_BY_4 for (int j = 0; j + 1 < n_; ++j) {
      const int top = pivot_row(j);
      each_row([&](int r, int) BOTRYS_INLINED {
        if (j < steps_[r]) signs[r].include(size(entry(r, j)), size(a_(top, steps_[r])));
      });
    }
    int worst = 0;
    each_row([&](int r, int row) BOTRYS_INLINED {
      if (row >= n_) return;
      const Real pivot = size(entry(r, steps_[r]));
      if (counts_as_zero(singular, pivot, signs[r].terms, n_))
        worst = larger(worst, n_ - steps_[r]);
      if (LimitsFor<T>{n_}.has_grown(binade(larger(signs[r].largest, pivot)), largest))
        worst = n_ + 1;
    });
    worst = GroupMax<warp_size>{worst}.finish();
    if (worst == 0) return status::success;
    each_row([&](int r, int row) BOTRYS_INLINED {
      if (row < n_ && steps_[r] == n_ - worst) entry(r, steps_[r]) = T{};
    });
    return worst > n_ ? status::inaccurate : n_ - worst + 1;
  }

  /// Updates the columns that follow the panel at `first`. For its rows of U, a lane takes a
  /// column.
  BOTRYS_DEVICE void follow(int first) {
    const int stride = static_cast<int>(a_.column_stride), end = first + panel;
    T* tops[panel];
    BOTRYS_UNROLL for (int t = 0; t < panel; ++t) tops[t] = &a_(pivot_row(first + t), 0);
    BOTRYS_ROLLED for (int j = end + lane_; j < n_; j += warp_size) {
      T u[panel];
      BOTRYS_UNROLL for (int t = 0; t < panel; ++t) {
        u[t] = tops[t][j * stride];
        BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
          u[t] = subtract_product(u[t], tops[t][(first + q) * stride], u[q]);
        }
      }
      BOTRYS_UNROLL for (int t = 1; t < panel; ++t) tops[t][j * stride] = u[t];
    }
    load_panel(first);
    BOTRYS_ROLLED for (int j = end; j < n_; j += 2) {
      const int columns[2] = {j, smaller(j + 1, n_ - 1)};
      T sums[2][Rows];
      BOTRYS_UNROLL for (int c = 0; c < 2; ++c) {
        each_row([&](int r, int) BOTRYS_INLINED {
          sums[c][r] = steps_[r] == never ? entry(r, columns[c]) : T{};
        });
        BOTRYS_UNROLL for (int t = 0; t < panel; ++t) {
          const T u = tops[t][columns[c] * stride];
          each_row([&](int r, int) BOTRYS_INLINED {
            sums[c][r] = subtract_product(sums[c][r], held_[t][r], u);
          });
        }
      }
      each_row([&](int r, int) BOTRYS_INLINED {
        BOTRYS_UNROLL for (int c = 0; c < 2; ++c) {
          if (steps_[r] == never) entry(r, columns[c]) = sums[c][r];
        }
      });
    }
    sync_warp();
  }

  int lane_, n_;
  Matrix<T> a_, b_;
  T* lines_[Rows];
  T held_[panel][Rows], y_[Rows];
  Division divisions_[Rows] = {};
  int steps_[Rows];  ///< In which a row was the pivot's; negative if there is no such row.
  int pivot_rows_[Rows] = {};  ///< That of step k is kept with row k.
  bool overflowed_ = false;
};

}  // namespace botrys::detail::gpu
