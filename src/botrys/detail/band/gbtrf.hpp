// LU of a band with partial pivoting (gbtrf), in LAPACK's storage, and the substitutions by it
// (gbtrs). It is for a team (see teams/serial_team.hpp); for a team of one, entries may be SIMD
// vectors with a matrix in each lane.
//
// Each function takes `by`, for which by(pivot) is a function that divides by that pivot.
#pragma once

#include <botrys/detail/band/storage.hpp>
#include <botrys/detail/core/division.hpp>
#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

/// Writes op(A) into the storage of its factors, and zeros where they will fill in. The storage may
/// hold a wider scalar.
template <class Team, class T, class Stored>
BOTRYS_INLINE void spread_band(const Team& team, const Band<T>& band, Member member,
                               BandShape shape, Matrix<Stored> storage) {
  const int n = band.n;
  const Matrix<Stored> a = shape.square(storage);
  team.each(n, [&](Index j) {
    for (int row = 0; row < shape.rows(); ++row) storage(row, j) = Stored{};
  });
  // A thread takes a whole row, since in a short periodic one several entries fall on one place.
  team.each(n, [&](Index row) {
    const int i = static_cast<int>(row), p = shape.position(i);
    band.each_in_row(member, i, [&](int j, T stored) BOTRYS_INLINED {
      const int q = shape.position(j);
      Stored& entry = band.transposed ? a(q, p) : a(p, q);
      entry = entry + convert<Stored>(conjugate_if(band.conjugated, stored));
    });
  });
}

/// Clears the rows of a band's own storage that its factors will fill in.
template <class Team, class T>
BOTRYS_INLINE void clear_fill(const Team& team, BandShape shape, Matrix<T> storage) {
  team.each(shape.below, shape.n, [&](Index row, Index j) { storage(row, j) = T{}; });
}

/// In each of C columns, interchanges entry 0 with the one `offset` down, and subtracts its
/// multiples from the `below` under it. entry(t, c) and multiplier(t) are t rows down.
template <int C, class Int, class Entry, class Multiplier>
BOTRYS_INLINE void eliminate_below(int below, Int offset, Entry entry, Multiplier multiplier) {
  std::remove_reference_t<decltype(entry(0, 0))> top[C], u[C];
  BOTRYS_UNROLL for (int c = 0; c < C; ++c) u[c] = top[c] = entry(0, c);
  const bool interchanges = any(offset != 0);
  Int row{};
  if constexpr (std::is_arithmetic_v<Int>) {
    BOTRYS_UNROLL for (int c = 0; c < C; ++c) {
      if (interchanges) swap_values(u[c], entry(offset, c));
    }
  } else {
    BOTRYS_ROLLED for (int t = 1; interchanges && t <= below; ++t) {
      const auto chosen = offset == (row += 1);
      BOTRYS_UNROLL for (int c = 0; c < C; ++c) {
        u[c] = select(chosen, entry(t, c), u[c]);
        entry(t, c) = select(chosen, top[c], entry(t, c));
      }
    }
  }
  BOTRYS_UNROLL for (int c = 0; c < C; ++c) entry(0, c) = u[c];
  BOTRYS_ROLLED for (int t = 1; t <= below; ++t) {
    const auto factor = multiplier(t);
    BOTRYS_UNROLL for (int c = 0; c < C; ++c) {
      entry(t, c) = subtract_product(entry(t, c), factor, u[c]);
    }
  }
}

/// The steps [begin, end) of a factorisation, which touch the columns up to end + reach.
struct BandSteps {
  int begin = 0, end = 0;
  int filled = 0;  ///< The last column that any interchange has reached.
};

/// Overwrites the storage with the factors, and sets the 1-based pivots.
template <class Team, class T, class Int, class By>
BOTRYS_INLINE void gbtrf(const Team& team, BandShape shape, Matrix<T> storage, Matrix<Int> pivots,
                         bool pivoting, By& by, BandSteps& steps) {
  const Matrix<T> a = shape.square(storage);
  int filled = steps.filled;
  for (int j = steps.begin; j < steps.end; ++j) {
    const int rest = shape.n - 1 - j, below = smaller(shape.below, rest);
    const T top = a(j, j);
    T pivot = top;
    Int offset{};
    for (int t = 1; pivoting && t <= below; ++t) {
      const auto better = size(a(j + t, j)) > size(pivot);
      offset = select(better, Int{} + t, offset);
      pivot = select(better, a(j + t, j), pivot);
    }
    const auto divided = by(pivot);
    once(team, [&] { pivots(j, 0) = offset + (j + 1); });
    team.each(below + 1, [&](Index t) {
      a(j + t, j) =
          t == 0 ? pivot : divided(select(offset == static_cast<int>(t), top, a(j + t, j)));
    });
    filled = larger(filled, j + smaller(any(offset != 0) ? shape.reach() : shape.above, rest));
    const auto update = [&](auto width, int first) BOTRYS_INLINED {
      eliminate_below<width>(
          below, offset, [&](int t, int c) -> T& { return a(j + t, first + c); },
          [&](int t) { return a(j + t, j); });
    };
    team.each(ceil_div(filled - j, 2), [&](Index pair) {
      const int first = j + 1 + 2 * static_cast<int>(pair);
      first < filled ? update(std::integral_constant<int, 2>{}, first)
                     : update(std::integral_constant<int, 1>{}, first);
    });
  }
  steps.filled = filled;
}

/// One thread overwrites y(position, c), for C columns, with the solutions. The factors may be
/// scalars where y holds vectors. It calls progress() twice for each row.
template <int C, class F, class Int, class Y, class By, class Progress>
BOTRYS_INLINE void gbtrs(BandShape shape, Matrix<F> storage, Matrix<Int> pivots, Y y, By& by,
                         Progress progress) {
  using T = std::remove_reference_t<decltype(y(0, 0))>;
  const Matrix<F> a = shape.square(storage);
  for (int j = 0; j + 1 < shape.n; ++j) {
    progress();
    eliminate_below<C>(
        smaller(shape.below, shape.n - 1 - j), pivots(j, 0) - (j + 1),
        [&](int t, int c) -> T& { return y(j + t, c); },
        [&](int t) { return convert<T>(a(j + t, j)); });
  }
  for (int j = shape.n - 1; j >= 0; --j) {
    progress();
    T sums[C];
    BOTRYS_UNROLL for (int c = 0; c < C; ++c) sums[c] = y(j, c);
    // From far to near, since the nearest unknown is the last to be ready.
    BOTRYS_ROLLED for (int t = smaller(shape.reach(), shape.n - 1 - j); t > 0; --t) {
      const T entry = convert<T>(a(j, j + t));
      BOTRYS_UNROLL for (int c = 0; c < C; ++c) {
        sums[c] = subtract_product(sums[c], entry, y(j + t, c));
      }
    }
    const auto divided = by(convert<T>(a(j, j)));
    BOTRYS_UNROLL for (int c = 0; c < C; ++c) y(j, c) = divided(sums[c]);
  }
}

/// The same by the transpose of the factored matrix.
template <int C, class F, class Int, class Y, class By>
BOTRYS_INLINE void gbtrs_transposed(BandShape shape, Matrix<F> storage, Matrix<Int> pivots, Y y,
                                    By& by) {
  using T = std::remove_reference_t<decltype(y(0, 0))>;
  const Matrix<F> a = shape.square(storage);
  for (int j = 0; j < shape.n; ++j) {
    const auto divided = by(convert<T>(a(j, j)));
    for (int c = 0; c < C; ++c) {
      T sum = y(j, c);
      for (int t = smaller(shape.reach(), j); t > 0; --t)
        sum = subtract_product(sum, convert<T>(a(j - t, j)), y(j - t, c));
      y(j, c) = divided(sum);
    }
  }
  for (int j = shape.n - 2; j >= 0; --j) {
    for (int c = 0; c < C; ++c) {
      T sum = y(j, c);
      for (int t = smaller(shape.below, shape.n - 1 - j); t > 0; --t)
        sum = subtract_product(sum, convert<T>(a(j + t, j)), y(j + t, c));
      y(j, c) = sum;
      for_each_value(pivots(j, 0) - 1, [&](Index row, auto chosen) {
        y(j, c) = select(chosen, y(static_cast<int>(row), c), y(j, c));
        y(static_cast<int>(row), c) = select(chosen, sum, y(static_cast<int>(row), c));
      });
    }
  }
}

}  // namespace botrys::detail
