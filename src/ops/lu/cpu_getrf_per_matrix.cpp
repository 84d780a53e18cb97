// Per-matrix getrf in Crout's order, by panels of one SIMD vector's width: each entry is brought up
// to date once, in a register. A panel is transposed while it is factored, so that a search runs
// along vectors. The padding comes first, where it costs least. It rounds as the interleaved
// kernels do.
#include "ops/lu/cpu_getrf_per_matrix.hpp"

#include "backends/cpu/copies.hpp"
#include "backends/cpu/panels.hpp"
#include "backends/cpu/tile.hpp"
#include "ops/lu/cpu_getrf_interleaved.hpp"

namespace botrys::detail::cpu {
namespace {

/// The factorisation of one matrix, in steps that can take turns with another's.
template <class T>
class Crout {
  using W = Wide<T>;
  using Keys = IntOf<Vector<T>>;
  using Key = typename Lanes<RealOf<T>>::Bits;
  static constexpr int w = width<T>;
  /// The rows and the vectors of a tile.
  static constexpr int tall = smaller(w, vector_registers / 4 / parts<T>), wide = 4 - parts<T>;
  static constexpr Key last_tag = 255;

 public:
  Crout() = default;
  Crout(Matrix<T> padded, int n, int* pivots, W* panel, Keys* tags)
      : a_(padded),
        vectors_(ceil_div(n, w)),
        lead_(vectors_ * w - n),
        pivots_(pivots),
        panel_(panel),
        tags_(tags),
        blur_(n < tuning::cpu_per_matrix_lu_from ? 0 : last_tag) {
    Vector<T> largest{};
    for (int j = 0; j < vectors_ * w; j += w)
      largest = larger_size(largest, largest_above(vectors_ * w, j));
    largest_ = binade(Lanes<RealOf<T>>::from_bits(largest_key(size_key(largest))));
    for (int k = 0; k < lead_; ++k) a_(k, k) = from_real<T>(1);
  }

  /// Once it is factored. It first screens a vector of columns at a time.
  bool is_doubtful() const {
    const int n = vectors_ * w - lead_;
    const LimitsFor<T> limits{n};
    Keys suspect{};
    for (int j = 0; j < vectors_ * w; j += w) {
      Vector<T> above = largest_above(j, j), pivots = splat<Vector<T>>(1);
      for (int t = larger(0, lead_ - j); t < w; ++t) {
        const Vector<T> row = size(load_wide(&a_(j + t, j), w));
        above = select(lane_numbers<Keys>() > t, larger_size(above, row), above);
        pivots = select(lane_numbers<Keys>() == t, row, pivots);
      }
      suspect |=
          (lane_numbers<Keys>() >= lead_ - j) &
          ((!in_safe_range(pivots)) | (binade(above) - binade(pivots) >= limits.cancellation()) |
           limits.has_grown(binade(larger_size(above, pivots)), largest_));
    }
    int scales[last_tag + 1];
    return any(suspect) && lu_is_doubtful(SerialTeam{}, a_.from(lead_, lead_), n, largest_, scales);
  }

  /// Brings the panel at column k up to date, and finds its first pivot.
  void open(int k, Prefetcher& prefetcher) {
    Keys best{};
    for (int v = k / w; v < vectors_; ++v) {
      prefetcher.step(lines_for<T>(w / 2));
      W lines[w];
      BOTRYS_UNROLL for (int first = 0; first < w; first += tall) {
        W sums[tall][1];
        catch_up(sums, v * w + first, k, k);
        BOTRYS_UNROLL for (int r = 0; r < tall; ++r) lines[first + r] = sums[r][0];
      }
      transpose(lines);
      BOTRYS_UNROLL for (int t = 0; t < w; ++t) panel_[v * w + t] = lines[t];
      const Keys rows = lane_numbers<Keys>() + v * w;
      tags_[v] = select(rows >= lead_, last_tag - rows, Keys{} - 1);
      best = larger(best, keys(panel_[v * w + (k == 0 ? lead_ : 0)], tags_[v]));
    }
    find_pivot(k, k == 0 ? lead_ : 0, best);
  }

  /// Step k + t. Rows stay where they are until close(), and a tag of -1 marks those that are done.
  template <int t>
  BOTRYS_INLINE void eliminate(int k, Prefetcher& prefetcher) {
    const int row = pivots_[k + t - lead_] = pivot_;
    const Key tag = last_tag - row;
    const W* const own = panel_ + row / w * w;
    const T pivot = lane(own[t], row % w);

    const W inverse = convert<W>(reciprocal(pivot));
    W u[w];
    BOTRYS_UNROLL for (int j = t + 1; j < w; ++j) u[j] = convert<W>(lane(own[j], row % w));
    prefetcher.step(lines_for<T>(vectors_ / 2));
    Keys best{};
    W* lines = panel_ + k;
    BOTRYS_ROLLED for (Keys* tags = tags_ + k / w, *end = tags_ + vectors_; tags < end;
                       ++tags, lines += w) {
      const Keys left = *tags = select(*tags == tag, Keys{} - 1, *tags);
      const W multipliers = lines[t] = select(left >= 0, lines[t] * inverse, lines[t]);
      BOTRYS_UNROLL for (int j = t + 1; j < w; ++j) {
        lines[j] = select(left >= 0, subtract_product(lines[j], multipliers, u[j]), lines[j]);
        if (j == t + 1) best = larger(best, keys(lines[j], left));
      }
    }
    if (t + 1 < w) find_pivot(k, t + 1, best);
  }

  /// Puts the panel back, interchanges the rows, and finds U to its right.
  void close(int k, Prefetcher& prefetcher) const {
    for (int i = k; i < vectors_ * w; i += w) {
      W lines[w];
      BOTRYS_UNROLL for (int t = 0; t < w; ++t) lines[t] = panel_[i + t];
      transpose(lines);
      BOTRYS_UNROLL for (int r = 0; r < w; ++r) store_wide(&a_(i + r, k), lines[r], w);
    }
    interchange(larger(k, lead_), k + w);
    int v = k / w + 1;
    for (; vectors_ - v >= wide && (wide == 2 || vectors_ - v != 4); v += wide)
      find_upper<wide>(k, v * w, prefetcher);
    for (; wide > 2 && vectors_ - v >= 2; v += 2) find_upper<2>(k, v * w, prefetcher);
    if (v < vectors_) find_upper<1>(k, v * w, prefetcher);
  }

 private:
  /// The largest size in each of the columns from j on, above a row that starts a vector.
  BOTRYS_INLINE Vector<T> largest_above(int row, int j) const {
    Vector<T> largest[2] = {};
    BOTRYS_ROLLED for (int i = lead_ / 2 * 2; i < row; i += 2) {
      BOTRYS_UNROLL for (int r = 0; r < 2; ++r) {
        largest[r] = larger_size(largest[r], size(load_wide(&a_(i + r, j), w)));
      }
    }
    return larger_size(largest[0], largest[1]);
  }

  /// Sizes with the tag in their last bits, so that one integer maximum finds a pivot and its row.
  BOTRYS_INLINE Keys keys(W entries, Keys tags) const {
    return (PivotSearch<W>::key(entries) & ~blur_) | (tags & (blur_ | ~last_tag));
  }

  /// At sizes that the interleaved kernel serves too, both must choose the same pivot. So there the
  /// keys keep all bits of the sizes, and a second search finds the row.
  BOTRYS_INLINE void find_pivot(int k, int t, Keys best) {
    const Key largest = largest_key(best);
    pivot_ =
        blur_ != 0 ? static_cast<int>(last_tag - (largest & last_tag)) : first_with(largest, k, t);
  }

  /// Of the rows that have a key in the panel's column t, the first after the interchanges so far.
  [[gnu::noinline]] int first_with(Key key, int k, int t) const {
    const int first = larger(k, lead_), steps = k + t - first;
    int best = -1;
    const auto precedes = [&](int row) {
      int places[w];
      for (int q = 0; q < steps; ++q)
        places[q] = place_of(pivots_[first - lead_ + q], first, places, q);
      return place_of(row, first, places, steps) < place_of(best, first, places, steps);
    };
    for (int v = k / w; v < vectors_; ++v) {
      for_each_slot(lane_bits(keys(panel_[v * w + t], tags_[v]) == key), [&](int l) {
        if (best < 0 || precedes(v * w + l)) best = v * w + l;
      });
    }
    return best;
  }

  /// Where a row is once those from `first` on have been interchanged with so many `places`.
  static BOTRYS_INLINE int place_of(int row, int first, const int* places, int count) {
    for (int q = 0; q < count; ++q) row = select(row == first + q, places[q], row);
    return row;
  }

  static BOTRYS_INLINE Key largest_key(Keys best) {
    return Lanes<RealOf<T>>::to_bits(
        across_lanes(Lanes<Vector<T>>::from_bits(best),
                     [](Vector<T> a, Vector<T> b) BOTRYS_INLINED { return larger_size(a, b); }));
  }

  /// Rounds as subtract_product does. That would negate l before it is broadcast, which costs 10%.
  static BOTRYS_INLINE W less(W sum, W l, W u) { return add_product(sum, l, scaled(-1, u)); }

  /// The tile at (i, j), less the products of the first `depth` columns of L and rows of U.
  template <int Wide>
  BOTRYS_INLINE void catch_up(W (&sums)[tall][Wide], int i, int j, int depth) const {
    const Index ld = a_.row_stride;
    const T *l = a_.data + i * ld, *u = a_.data + lead_ * ld + j, *const end = l + depth;
    each_in_tile(sums, [&](W& sum, int r, int c)
                           BOTRYS_INLINED { sum = load_wide(l + r * ld + j + c * w, w); });
    BOTRYS_ROLLED for (l += lead_; l < end; ++l, u += ld) {
      update_tile(
          sums, [&](int r) BOTRYS_INLINED { return convert<W>(l[r * ld]); },
          [&](int c) BOTRYS_INLINED { return load_wide(u + c * w, w); },
          [](W sum, W left, W right) BOTRYS_INLINED { return less(sum, left, right); });
    }
  }

  template <int Wide>
  [[gnu::noinline]] void find_upper(int k, int j, Prefetcher& prefetcher) const {
    BOTRYS_ROLLED for (int i = k; i < k + w; i += tall) {
      prefetcher.step(lines_for<T>(Wide * tall / 2));
      W sums[tall][Wide];
      catch_up(sums, i, j, i);
      const Index ld = a_.row_stride;
      T* const top = a_.data + i * ld;
      BOTRYS_UNROLL for (int r = 0; r < tall; ++r) {
        BOTRYS_UNROLL for (int c = 0; c < Wide; ++c) {
          BOTRYS_UNROLL for (int q = 0; q < r; ++q) {
            if (is_complex<T> && i + q < lead_) continue;  // it would lose the sign of a zero
            sums[r][c] = less(sums[r][c], convert<W>(top[r * ld + i + q]), sums[q][c]);
          }
        }
      }
      each_in_tile(sums, [&](W sum, int r, int c)
                             BOTRYS_INLINED { store_wide(top + r * ld + j + c * w, sum, w); });
    }
  }

  /// Brings the pivot rows to the rows [first, end).
  BOTRYS_INLINE void interchange(int first, int end) const {
    int* const pivots = pivots_ + (first - lead_);
    const Index reals = vectors_ * w * parts<T>;
    int places[w];
    for (int t = 0; t < end - first; ++t) {
      const int row = places[t] = place_of(pivots[t], first, places, t);
      pivots[t] = row - lead_ + 1;
      auto *one = reinterpret_cast<RealOf<T>*>(&a_(first + t, 0)),
           *other = reinterpret_cast<RealOf<T>*>(&a_(row, 0));
      BOTRYS_ROLLED for (Index e = 0; e < reals; e += w) {
        const Vector<T> old = load(one + e);
        store(one + e, load(other + e));
        store(other + e, old);
      }
    }
  }

  Matrix<T> a_{};
  int vectors_ = 0, lead_ = 0;
  int* pivots_ = nullptr;
  W* panel_ = nullptr;  ///< For each square of rows, its columns.
  Keys* tags_ = nullptr;
  Key blur_ = 0;     ///< The bits of a size that a search may ignore.
  int pivot_ = 0;    ///< The row of the next one.
  int largest_ = 0;  ///< The binade of the largest entry of A.
};

/// Factors a few matrices in step, so that one's search for a pivot overlaps the others' work.
template <class T>
void factor_in_step(Crout<T>* begin, Crout<T>* end, int n, Prefetcher& prefetcher) {
  const int lead = round_up(n, width<T>) - n;
  for (int k = 0; k < n; k += width<T>) {
    for (Crout<T>* each = begin; each < end; ++each) each->open(k, prefetcher);
    const auto step = [&](auto t) BOTRYS_INLINED {
      if (k + t < lead) return;
      BOTRYS_ROLLED for (Crout<T>* each = begin; each < end; ++each) {
        each->template eliminate<t>(k, prefetcher);
      }
    };
    [&]<int... Step>(std::integer_sequence<int, Step...>) { (step(Constant<Step>{}), ...); }
    (std::make_integer_sequence<int, width<T>>());
    for (Crout<T>* each = begin; each < end; ++each) each->close(k, prefetcher);
  }
}

}  // namespace

template <class T>
PerMatrixGetrf<T>::PerMatrixGetrf(Arena& arena, const Coefficients<T>& source, int n,
                                  bool interleaved)
    : source_(source),
      n_(n),
      pack_size_(interleaved ? cpu::pack_size<T>(sizeof(T) * n * n, true)
                             : tuning::cpu_matrices_in_step),
      copies_(arena, n, pack_size_),
      pivots_(arena.take<int>(pack_size_ * n)),
      panels_(arena.take<Wide<T>>(tuning::cpu_matrices_in_step * round_up(n, width<T>))),
      tags_(arena.take<IntOf<Vector<T>>>(tuning::cpu_matrices_in_step * ceil_div(n, width<T>))) {}

template <class T>
Slots PerMatrixGetrf<T>::prepare(const Pack& pack, Prefetcher& prefetcher) const {
  copies_.load(source_, pack);
  const int vectors = ceil_div(n_, width<T>), in_step = tuning::cpu_matrices_in_step;
  Slots unsafe = 0;
  for (int first = 0; first < pack.count(); first += in_step) {
    Crout<T> group[tuning::cpu_matrices_in_step];
    const int count = smaller(in_step, pack.count() - first);
    for (int g = 0; g < count; ++g) {
      group[g] = {copies_.padded()[{0, first + g}], n_, pivots_ + (first + g) * n_,
                  panels_ + g * vectors * width<T>, tags_ + g * vectors};
    }
    factor_in_step(group, group + count, n_, prefetcher);
    for (int g = 0; g < count; ++g) unsafe |= Slots{group[g].is_doubtful()} << (first + g);
  }
  return unsafe;
}

template <class T>
void PerMatrixGetrf<T>::extract(int slot, T* triangles, int ld, int* interchanges) const {
  copy(copies_[slot].read_only(), {triangles, 1, ld}, n_, n_);
  for (int k = 0; k < n_; ++k) {
    T& diagonal = triangles[k * ld + k];
    diagonal = reciprocal(diagonal);
    interchanges[k] = pivots_[slot * n_ + k] - 1;
  }
}

template class PerMatrixGetrf<BOTRYS_SCALAR>;

}  // namespace botrys::detail::cpu
