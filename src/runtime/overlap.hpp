// Exact tests of whether strided arrays share memory.
#pragma once

#include <botrys/detail/core/operand.hpp>

namespace botrys::detail {

/// Whether a byte belongs to an element of both.
bool overlap(const Operand& a, const Operand& b);

/// Whether two elements of an array are the same.
bool overlaps_itself(const Operand& array);

}  // namespace botrys::detail
