// LU with partial pivoting (getrf), with SIMD within each matrix. Beside the interleaved kernel, it
// keeps a fraction as much in the cache, and interchanges rows by whole vectors.
#pragma once

#include "backends/cpu/row_copies.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
class PerMatrixGetrf {
 public:
  /// With `interleaved`, packs are large enough to move whole lines of such an operand.
  PerMatrixGetrf(Arena& arena, const Coefficients<T>& source, int n, bool interleaved);

  int pack_size() const { return pack_size_; }

  void prefetch(Prefetcher& prefetcher, Member first) const {
    if (!source_.sparsity) copies_.prefetch(prefetcher, source_.stored, first, pack_size_);
  }

  /// Returns the slots whose factors are doubtful.
  Slots prepare(const Pack& pack, Prefetcher& prefetcher) const;

  /// In LAPACK's format, with member s for slot s. Their padding is that of the identity.
  const RowCopies<T>& factors() const { return copies_; }
  Matrices<int> pivots() const { return {pivots_, 0, n_, 1, 0}; }

  /// Copies one slot's factors by columns, with reciprocals on the diagonal, and its 0-based row
  /// interchanges.
  void extract(int slot, T* triangles, int ld, int* interchanges) const;

 private:
  Coefficients<T> source_;
  int n_, pack_size_;
  RowCopies<T> copies_;
  int* pivots_;
  Wide<T>* panels_;
  IntOf<Vector<T>>* tags_;
};

}  // namespace botrys::detail::cpu
