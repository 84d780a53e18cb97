// The pattern that a batch of sparse matrices shares, as kernels see it.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/scalars.hpp>

namespace botrys::detail {

/// Compressed rows, sorted. A member's values are in the caller's order, not in this one.
struct Sparsity {
  const int* offsets = nullptr;  ///< Null for a dense matrix.
  const int* columns = nullptr;
  const int* sources = nullptr;  ///< For each entry here, which of a member's values it is.
  const int* places = nullptr;   ///< For each of those values, its row and its column.
  int count = 0;

  BOTRYS_INLINE explicit operator bool() const { return offsets != nullptr; }

  /// Entry (i, j) of the member whose values are the first column of `values`.
  template <class T>
  BOTRYS_INLINE T entry(Matrix<const T> values, Index i, Index j) const {
    const int end = offsets[i + 1];
    int low = offsets[i];
    for (int high = end; low < high;) {
      const int middle = low + (high - low) / 2;
      columns[middle] < j ? low = middle + 1 : high = middle;
    }
    T sum{};
    for (; low < end && columns[low] == j; ++low) sum = sum + values(sources[low], 0);
    return sum;
  }
};

/// What dispatch knows of a pattern.
struct PatternInfo {
  int rows = 0, columns = 0;
  Sparsity plain, transposed;
  bool repeats = false;  ///< Whether some place has several entries.
  bool on_host = true, on_device = true;
};

}  // namespace botrys::detail
