// What `info` holds for each matrix. A positive k says that it is singular, as found in step k.
#pragma once

#include <botrys/detail/core/macros.hpp>

namespace botrys::status {

inline constexpr int success = 0;
inline constexpr int not_finite = -1;  ///< An input holds a NaN or an infinity.
inline constexpr int overflow = -2;    ///< The result, or a step towards it, is out of range.
inline constexpr int inaccurate = -3;  ///< Rounding errors could reach the leading digits.
inline constexpr int bad_pivots = -4;  ///< A pivot index that the caller gave is out of range.

// A call inside a kernel cannot throw, so it has these too.
inline constexpr int no_room = -5;    ///< The scratch memory or the workspace is too small.
inline constexpr int bad_shape = -6;  ///< The extents of the arguments do not go together.

/// In a ragged batch on a GPU, where a call does not wait to check its Pointers.
inline constexpr int null_pointer = -7;

inline constexpr int not_converged = -8;   ///< An iteration has reached its limit.
inline constexpr int outside_domain = -9;  ///< A function does not take one of the eigenvalues.

}  // namespace botrys::status

namespace botrys::detail {

/// One status for two parts of a problem. Bad input outranks the failures that it may cause.
BOTRYS_INLINE int merge_status(int first, int second) {
  return first == status::success || second == status::not_finite ? second : first;
}

}  // namespace botrys::detail
