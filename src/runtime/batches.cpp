#include "runtime/batches.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace botrys::detail {
namespace {

constexpr auto outer = Operand::outer;
constexpr auto inner = Operand::inner;

bool is_shared(std::span<const Operand* const> matrix, int axis) {
  return !matrix.empty() && std::all_of(matrix.begin(), matrix.end(), [&](const Operand* part) {
    return part->stride[axis] == 0;
  });
}

/// The inner axis should be the one along which the matrix is shared, or else the denser one.
bool outer_should_be_inner(const Batch& batch, const Operand& result,
                           std::span<const Operand* const> matrix) {
  if (batch.outer == 1 || batch.inner == 1) return batch.inner == 1;
  if (batch.only) return false;  // its indices count in the caller's order
  if (is_shared(matrix, outer) != is_shared(matrix, inner)) return is_shared(matrix, outer);
  return std::abs(result.stride[outer]) < std::abs(result.stride[inner]);
}

}  // namespace

Batch arrange_batch(std::span<Operand* const> operands, std::span<const Operand* const> matrix,
                    const Operand& only) {
  const Operand& result = *operands.front();
  Batch batch{result.extent[outer], result.extent[inner]};
  if (only)
    batch.only = {only.data, only.extent[inner], only.stride[inner], only.element_bytes == 8};
  if (outer_should_be_inner(batch, result, matrix)) {
    std::swap(batch.outer, batch.inner);
    for (Operand* operand : operands) std::swap(operand->stride[outer], operand->stride[inner]);
  }
  const bool one_axis = std::all_of(operands.begin(), operands.end(), [&](const Operand* operand) {
    return operand->stride[outer] == operand->stride[inner] * batch.inner;
  });
  if (one_axis) batch.inner *= std::exchange(batch.outer, 1);

  if (is_shared(matrix, inner) && batch.size() > 0) {
    if (batch.outer == 1 || is_shared(matrix, outer)) {
      batch.per_matrix = batch.size();
    } else if (!only) {
      batch.per_matrix = batch.inner;
    }
  }
  return batch;
}

void divide_sharers(Batch& batch, Index wanted_items, Index least_sharers) {
  if (batch.per_matrix == 1) return;
  const Index spans = batch.size() / batch.per_matrix;
  batch.items_per_matrix =
      std::max<Index>(1, std::min(wanted_items / spans, batch.per_matrix / least_sharers));
}

}  // namespace botrys::detail
