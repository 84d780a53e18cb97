// Turns the batch axes of checked operands into the Batch that kernels walk.
#pragma once

#include <botrys/detail/core/operand.hpp>
#include <span>

namespace botrys::detail {

/// Reorders and merges the batch axes of all operands alike, so that neighbouring work items are
/// neighbours in memory. The first operand has the batch's extents. `matrix` is those of the
/// operands that make up what a work item prepares: members that agree in all of them share it.
Batch arrange_batch(std::span<Operand* const> operands, std::span<const Operand* const> matrix,
                    const Operand& only);

/// Divides the members that share each matrix among enough work items to make `wanted_items` in
/// all, but leaves each work item at least `least_sharers` members.
void divide_sharers(Batch& batch, Index wanted_items, Index least_sharers);

}  // namespace botrys::detail
