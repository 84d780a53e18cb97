// Turns the batch axes of checked operands into the Batch that kernels walk.
#pragma once

#include <botrys/core/operand.hpp>
#include <initializer_list>

namespace botrys::detail {

/// Reorders and merges the batch axes of all operands alike, so that neighbouring jobs are
/// neighbours in memory, and finds the span of members that share `matrix`.
/// `result` has the batch's extents; both it and `matrix` are among `operands`.
Batch arrange_batch(const Operand& result, const Operand& matrix, const Selection& only,
                    std::initializer_list<Operand*> operands);

/// Divides each span among enough jobs to make `wanted_jobs` in all, but leaves each job at least
/// `least_turns` members.
void divide_spans(Batch& batch, Index wanted_jobs, Index least_turns);

}  // namespace botrys::detail
