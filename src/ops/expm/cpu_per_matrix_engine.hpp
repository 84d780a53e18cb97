// The engine (see expm/engine.hpp) with SIMD within one matrix: each row is a few vectors,
// padded with zeros. It keeps one matrix in the cache, where the interleaved engine keeps one for
// each lane.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include "backends/cpu/product.hpp"

#include <botrys/detail/expm/interleaved_engine.hpp>

namespace botrys::detail::cpu {

template <class T>
class PerMatrixEngine {
  using V = Vector<T>;
  using Ints = IntOf<V>;
  static constexpr int w = width<T>;

 public:
  static constexpr bool in_memory = true;
  using Entry = Wide<T>;
  using Real = RealOf<T>;
  using Precision = Real;
  using Matrix = StoredMatrix<Entry>;

  PerMatrixEngine(Arena& arena, int n, int slots, Prefetcher& prefetcher)
      : n_(n),
        ld_(ceil_div(n, w)),
        matrices_(arena.take<Entry>(slots * matrix_size())),
        vectors_(arena.take<V>(engine_vectors * ld_)),
        product_(Product<T>::by_rows(n)),
        prefetcher_(prefetcher) {}

  BOTRYS_INLINE int n() const { return n_; }
  BOTRYS_INLINE Matrix matrix(int slot) const { return {matrices_ + slot * matrix_size()}; }
  BOTRYS_INLINE V* vector(int slot) const { return vectors_ + slot * ld_; }
  BOTRYS_INLINE V one(int k) const {
    return select(lane_numbers<Ints>() < n_ - k * w, splat<V>(1), V{});
  }

  /// Both may overwrite slot 0.
  void load(detail::Matrix<const T> from, Matrix to) const {
    const bool by_rows = from.row_stride != 1;
    const detail::Matrix<const T> source = by_rows ? from : from.transposed();
    Matrix lines = by_rows ? to : matrix(0);
    each([&](Position at) BOTRYS_INLINED {
      const int count = smaller(w, n_ - at.j * w);
      lines[at] = load_wide(&source(at.i, at.j * w), source.column_stride == 1 ? count : 0);
      for (int l = 0; source.column_stride != 1 && l < count; ++l)
        set_lane(lines[at], l, source(at.i, at.j * w + l));
    });
    if (!by_rows) transpose_to(lines, to);
  }

  void store(Matrix from, detail::Matrix<T> to) const {
    const bool by_rows = to.row_stride != 1;
    const detail::Matrix<T> target = by_rows ? to : to.transposed();
    Matrix lines = by_rows ? from : matrix(0);
    if (!by_rows) transpose_to(from, lines);
    each([&](Position at) BOTRYS_INLINED {
      const int count = smaller(w, n_ - at.j * w);
      if (target.column_stride == 1) return store_wide(&target(at.i, at.j * w), lines[at], count);
      for (int l = 0; l < count; ++l) target(at.i, at.j * w + l) = lane(lines[at], l);
    });
  }

  template <class F>
  BOTRYS_INLINE void each(F f) const {
    for (int j = 0; j < ld_; ++j) down_column(j, f);
  }

  /// Gathers a vector of diagonal entries at a time.
  template <class F>
  BOTRYS_INLINE void each_diagonal(Matrix& a, F f) const {
    for (int k = 0; k < ld_; ++k) {
      Entry* block = a.entries + (k * w * ld_ + k);
      const int rows = smaller(w, n_ - k * w);
      Entry diagonal{};
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
        if (l < rows) diagonal = select(lane_numbers<Ints>() == l, block[l * ld_], diagonal);
      }
      const Entry before = diagonal;
      f(k, diagonal);
      if (!any(differs(before, diagonal))) continue;
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
        if (l < rows) block[l * ld_] = select(lane_numbers<Ints>() == l, diagonal, block[l * ld_]);
      }
    }
  }

  BOTRYS_INLINE bool may_be_triangular(Matrix& a) const {
    return n_ == 1 || size(lane(a.entries[0], 1)) == 0 || size(lane(a.entries[ld_], 0)) == 0;
  }

  template <class F>
  BOTRYS_INLINE Real largest(F f) const {
    return largest_over_columns(f, [](V a, V b) BOTRYS_INLINED { return larger_size(a, b); });
  }

  template <class F>
  BOTRYS_INLINE Real norm(F f) const {
    return largest_over_columns(f, [](V a, V b) BOTRYS_INLINED { return a + b; });
  }

  template <class F>
  BOTRYS_INLINE void sums(F f, V* rows, V* columns) const {
    for (int j = 0; j < ld_; ++j) rows[j] = columns[j] = V{};
    for (int i = 0; i < n_; ++i) {
      V sum{};
      for (int j = 0; j < ld_; ++j) {
        const V term = f(Position{i, j, i * ld_ + j});
        sum += term;
        columns[j] += term;
      }
      reinterpret_cast<Real*>(rows)[i] =
          across_lanes(sum, [](V a, V b) BOTRYS_INLINED { return a + b; });
    }
  }

  template <class F, class Visit>
  BOTRYS_INLINE void each_column_sum(F f, Visit visit) const {
    for (int j = 0; j < ld_; ++j) {
      V sum{}, other{};  // two chains, which overlap in the pipeline
      down_column(j,
                  [&](Position at) BOTRYS_INLINED { other = std::exchange(sum, other) + f(at); });
      visit(j, sum + other);
    }
  }

  BOTRYS_INLINE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    product_(a.entries, b.entries, c.entries, prefetcher_);
  }

 private:
  /// Vector j of row i.
  struct Position {
    int i, j;
    Index index;

    BOTRYS_INLINE Ints offset() const { return lane_numbers<Ints>() + (j * w - i); }
    BOTRYS_INLINE V row(const V* vector) const {
      return splat<V>(reinterpret_cast<const Real*>(vector)[i]);
    }
    BOTRYS_INLINE V column(const V* vector) const { return vector[j]; }
  };

  BOTRYS_INLINE static Ints differs(Entry a, Entry b) {
    if constexpr (is_complex<T>) {
      return (a.re != b.re) | (a.im != b.im);
    } else {
      return a != b;
    }
  }

  /// The spare vector keeps like entries of different matrices in different cache sets.
  BOTRYS_INLINE Index matrix_size() const { return Index{n_} * ld_ + 1; }

  template <class F>
  BOTRYS_INLINE void down_column(int j, F f) const {
    const Index n = n_, ld = ld_;
    const auto visit = [&](Index i) BOTRYS_INLINED {
      f(Position{static_cast<int>(i), j, i * ld + j});
    };
    if constexpr (is_complex<T>) {  // its steps are long enough
      BOTRYS_ROLLED for (Index i = 0; i < n; ++i) visit(i);
    } else {
      BOTRYS_UNROLL_BY_4 for (Index i = 0; i < n; ++i) visit(i);
    }
  }

  template <class F, class Combine>
  BOTRYS_INLINE Real largest_over_columns(F f, Combine combine) const {
    V result{};
    for (int j = 0; j < ld_; ++j) {
      V column{};
      down_column(j, [&](Position at) BOTRYS_INLINED { column = combine(column, f(at)); });
      result = larger_size(result, size(column));
    }
    return across_lanes(result, [](V a, V b) BOTRYS_INLINED { return larger_size(a, b); });
  }

  void transpose_to(Matrix from, Matrix to) const {
    const auto* source = reinterpret_cast<const V*>(from.entries);
    auto* target = reinterpret_cast<V*>(to.entries);
    for (int i = 0; i < ld_; ++i) {
      for (int j = 0; j < ld_; ++j) {
        for (int part = 0; part < parts<T>; ++part) {
          const auto index = [&](int row, int k) { return (row * ld_ + k) * parts<T> + part; };
          V block[w];
          BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
            block[l] = i * w + l < n_ ? source[index(i * w + l, j)] : V{};
          }
          transpose(block);
          BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
            if (j * w + l < n_) target[index(j * w + l, i)] = block[l];
          }
        }
      }
    }
  }

  int n_;
  int ld_;
  Entry* matrices_;
  V* vectors_;
  Product<T> product_;
  Prefetcher& prefetcher_;
};

}  // namespace botrys::detail::cpu
