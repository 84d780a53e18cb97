// The engine (see engine.hpp) with a whole matrix in each lane. With SIMD vectors as entries it
// works on several matrices in step; with scalars it is one thread's code for one matrix.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/expm/engine.hpp>

namespace botrys::detail {

/// A position in a matrix that is stored by rows, one entry at a time.
template <class I>
struct RowMajorPosition {
  I i, j, index;

  BOTRYS_INLINE I offset() const { return j - i; }
  template <class Size>
  BOTRYS_INLINE Size row(const Size* vector) const {
    return vector[i];
  }
  template <class Size>
  BOTRYS_INLINE Size column(const Size* vector) const {
    return vector[j];
  }
};

/// An engine's matrix that lives in memory.
template <class Entry>
struct StoredMatrix {
  Entry* entries;

  template <class At>
  BOTRYS_INLINE Entry& operator[](At at) const {
    return entries[at.index];
  }
};

/// A size that the compiler knows. Loops over it unroll, so matrices can live in registers.
template <int N>
struct FixedSize {
  BOTRYS_INLINE static constexpr int n() { return N; }

  template <class F>
  BOTRYS_INLINE static void repeat(F f) {
    BOTRYS_UNROLL for (int i = 0; i < N; ++i) f(i);
  }

  template <class Entry>
  BOTRYS_INLINE static void multiply(const Entry* a, const Entry* b, Entry* c) {
    BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
      Entry row[N];
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) row[j] = a[i * N] * b[j];
      BOTRYS_UNROLL for (int k = 1; k < N; ++k) {
        BOTRYS_UNROLL for (int j = 0; j < N; ++j) {
          row[j] = add_product(row[j], a[i * N + k], b[k * N + j]);
        }
      }
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) c[i * N + j] = row[j];
    }
  }
};

/// `Shape` supplies n(), repeat(f) and multiply(a, b, c), as FixedSize does.
template <class T, class Shape>
struct InterleavedEngine {
  static constexpr bool in_memory = InMemory<Shape>;
  using Entry = T;
  using Real = RealOf<T>;
  using Precision = ElementOf<Real>;
  using Matrix = StoredMatrix<T>;

  Shape shape;
  Entry* matrices;  ///< n * n for each slot
  Real* vectors;    ///< engine_vectors * n

  BOTRYS_INLINE int n() const { return shape.n(); }
  BOTRYS_INLINE Matrix matrix(int slot) const { return {&matrices[slot * shape.n() * shape.n()]}; }
  BOTRYS_INLINE Real* vector(int slot) const { return &vectors[slot * shape.n()]; }
  BOTRYS_INLINE static Real one(int /*k*/) { return splat<Real>(1); }

  template <class F>
  BOTRYS_INLINE void each(F f) const {
    shape.repeat([&](int i)
                     BOTRYS_INLINED { shape.repeat([&](int j) BOTRYS_INLINED { f(at(i, j)); }); });
  }

  template <class F>
  BOTRYS_INLINE void each_diagonal(Matrix& a, F f) const {
    shape.repeat([&](int k) BOTRYS_INLINED { f(k, a[at(k, k)]); });
  }

  BOTRYS_INLINE bool may_be_triangular(Matrix& a) const {
    return shape.n() == 1 || any(smaller(size(a[at(0, 1)]), size(a[at(1, 0)])) == 0);
  }

  template <class F>
  BOTRYS_INLINE Real largest(F f) const {
    Real result{};
    shape.repeat([&](int i) BOTRYS_INLINED {
      Real in_row{};  // a chain of its own, so that rows overlap in the pipeline
      shape.repeat([&](int j) BOTRYS_INLINED { in_row = larger_size(in_row, f(at(i, j))); });
      result = larger_size(result, in_row);
    });
    return result;
  }

  template <class F>
  BOTRYS_INLINE Real norm(F f) const {
    Real result{};
    each_column_sum(f,
                    [&](int, Real sum) BOTRYS_INLINED { result = larger_size(result, size(sum)); });
    return result;
  }

  template <class F>
  BOTRYS_INLINE void sums(F f, Real* rows, Real* columns) const {
    shape.repeat([&](int j) BOTRYS_INLINED { columns[j] = Real{}; });
    shape.repeat([&](int i) BOTRYS_INLINED {
      Real sum{};
      shape.repeat([&](int j) BOTRYS_INLINED {
        const Real term = f(at(i, j));
        sum += term;
        columns[j] += term;
      });
      rows[i] = sum;
    });
  }

  template <class F, class Visit>
  BOTRYS_INLINE void each_column_sum(F f, Visit visit) const {
    shape.repeat([&](int j) BOTRYS_INLINED {
      Real sum{};
      shape.repeat([&](int i) BOTRYS_INLINED { sum += f(at(i, j)); });
      visit(j, sum);
    });
  }

  BOTRYS_INLINE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    shape.multiply(a.entries, b.entries, c.entries);
  }

  BOTRYS_INLINE RowMajorPosition<int> at(int i, int j) const { return {i, j, i * shape.n() + j}; }
};

}  // namespace botrys::detail
