// Turns the batch axes of checked operands into the Batch that kernels walk.
#pragma once

#include <botrys/core/operand.hpp>
#include <span>

namespace botrys::detail {

/// Reorders and merges the batch axes of all operands alike, so that neighbouring jobs are
/// neighbours in memory. The first operand has the batch's extents. `matrix` is those of the
/// operands that make up what a job prepares: members that agree in all of them form a span.
Batch arrange_batch(std::span<Operand* const> operands, std::span<const Operand* const> matrix,
                    const Operand& only);

/// Divides each span among enough jobs to make `wanted_jobs` in all, but leaves each job at least
/// `least_turns` members.
void divide_spans(Batch& batch, Index wanted_jobs, Index least_turns);

}  // namespace botrys::detail
