#include "dispatch/batches.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace botrys::detail {
namespace {

constexpr auto outer = Operand::outer;
constexpr auto inner = Operand::inner;

/// The inner axis should be the one along which the matrix is shared, or else the denser one.
bool outer_should_be_inner(const Batch& batch, const Operand& result, const Operand& matrix) {
  if (batch.outer == 1 || batch.inner == 1) return batch.inner == 1;
  if (batch.only) return false;  // its indices count in the caller's order
  const Operand& guide = matrix.stride[outer] == 0 && matrix.stride[inner] == 0 ? result : matrix;
  return std::abs(guide.stride[outer]) < std::abs(guide.stride[inner]);
}

}  // namespace

Batch arrange_batch(const Operand& result, const Operand& matrix, const Selection& only,
                    std::initializer_list<Operand*> operands) {
  Batch batch{result.extent[outer], result.extent[inner], only};
  if (outer_should_be_inner(batch, result, matrix)) {
    std::swap(batch.outer, batch.inner);
    for (Operand* operand : operands) std::swap(operand->stride[outer], operand->stride[inner]);
  }
  const bool one_axis = std::all_of(operands.begin(), operands.end(), [&](const Operand* operand) {
    return operand->stride[outer] == operand->stride[inner] * batch.inner;
  });
  if (one_axis) batch.inner *= std::exchange(batch.outer, 1);

  if (matrix.stride[inner] == 0 && batch.size() > 0) {
    if (batch.outer == 1 || matrix.stride[outer] == 0) {
      batch.span = batch.size();
    } else if (!only) {
      batch.span = batch.inner;
    }
  }
  return batch;
}

void divide_spans(Batch& batch, Index wanted_jobs, Index least_turns) {
  if (batch.span == 1) return;
  const Index spans = batch.size() / batch.span;
  batch.copies = std::max<Index>(1, std::min(wanted_jobs / spans, batch.span / least_turns));
}

}  // namespace botrys::detail
