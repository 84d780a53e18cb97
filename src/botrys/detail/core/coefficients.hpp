// The matrix of a problem, as kernels load it.
//
// A problem is the checked arguments of an operation, as every kernel receives them. Transposes are
// already folded into strides, and an operand that a call lacks has null data.
#pragma once

#include <array>
#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/doubts.hpp>
#include <botrys/detail/core/scalars.hpp>
#include <botrys/detail/core/sparsity.hpp>

namespace botrys::detail {

/// The entries of a matrix that a call may touch.
struct Shape {
  bool below = true, diagonal = true, above = true;

  BOTRYS_INLINE bool full() const { return below && diagonal && above; }
  BOTRYS_INLINE bool has(Index i, Index j) const {
    return i > j ? below : i < j ? above : diagonal;
  }
};

inline constexpr Shape lower_triangle{true, true, false};

/// A square matrix as it is loaded: what is stored, or I - gamma times that; conjugated or not.
template <class T>
struct Coefficients {
  Matrices<const T> stored;
  Matrices<const T> gamma{};
  bool conjugated = false;
  Sparsity sparsity{};  ///< If there is one, each member of `stored` is a column of its values.

  BOTRYS_INLINE bool transforms() const {
    return gamma.data != nullptr || (is_complex<T> && conjugated);
  }
  BOTRYS_INLINE bool interleaved() const { return stored.interleaved(); }
  BOTRYS_INLINE bool as_stored() const { return !transforms() && !sparsity; }
  BOTRYS_INLINE T gamma_of(Member member) const {
    return gamma.data == nullptr ? T{} : *gamma[member].data;
  }

  /// `Entry` is T, or a SIMD vector of it.
  template <class Entry>
  BOTRYS_INLINE Entry transform(Entry entry, Entry own_gamma, bool on_diagonal) const {
    if (gamma.data != nullptr) {
      entry = subtract_product(from_real<Entry>(splat<RealOf<Entry>>(on_diagonal ? 1 : 0)),
                               own_gamma, entry);
    }
    return conjugated ? conjugate(entry) : entry;
  }

  BOTRYS_INLINE T operator()(Member member, Index i, Index j) const {
    return transform(sparsity ? sparsity.entry(stored[member], i, j) : stored[member](i, j),
                     gamma_of(member), i == j);
  }
};

/// The kernels of a problem; see runtime/kernel_table.hpp.
template <class Problem>
struct Table;

}  // namespace botrys::detail
