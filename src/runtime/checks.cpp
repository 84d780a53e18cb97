#include "runtime/checks.hpp"

#include <limits>
#include <stdexcept>

#include "runtime/overlap.hpp"

namespace botrys::detail {
namespace {

/// "A (100, 3, 3)"
std::string show(const Operand& operand) {
  std::string extents;
  for (int axis = Operand::row - operand.batch_axes; axis < Operand::row + operand.matrix_axes;
       ++axis) {
    extents += (extents.empty() ? "" : ", ") + std::to_string(operand.extent[axis]);
  }
  return std::string(operand.name) + " (" + extents + ")";
}

bool identical(const Operand& a, const Operand& b) {
  return a.data == b.data && a.extent == b.extent && a.stride == b.stride;
}

}  // namespace

void Checks::fail(const std::string& reason) const {
  throw std::invalid_argument(std::string(call_) + ": " + reason);
}

std::pair<int, int> Checks::extents(const Operand& a) const {
  if (std::max(a.rows(), a.columns()) > std::numeric_limits<int>::max())
    fail(show(a) + " holds matrices that are too large to factor");
  return {a.rows(), a.columns()};
}

int Checks::square(const Operand& a) const {
  if (a.rows() != a.columns()) fail(show(a) + " must hold square matrices");
  return extents(a).first;
}

void Checks::shape(const Operand& operand, Index rows, Index columns, const Operand& other) const {
  if (!operand || (operand.rows() == rows && operand.columns() == columns)) return;
  fail(show(operand) + " must hold " + std::to_string(rows) + " x " + std::to_string(columns) +
       " matrices to go with " + show(other));
}

void Checks::entries(const Operand& values, Index count) const {
  if (values.rows() != count)
    fail(show(values) + " must hold the pattern's " + std::to_string(count) +
         " entries for each member");
}

void Checks::shared_or_whole(const Operand& operand, const Operand& whole) const {
  if (!operand) return;
  if (operand.data == nullptr && !operand.empty()) fail(show(operand) + " has no data");
  const auto fits = [&](int axis) {
    return operand.extent[axis] == whole.extent[axis] || operand.extent[axis] == 1;
  };
  if (operand.batch_axes != whole.batch_axes || !fits(Operand::outer) || !fits(Operand::inner)) {
    fail("each batch axis of " + show(operand) + " must match " + show(whole) +
         " or have extent 1");
  }
}

void Checks::whole(const Operand& operand, const Operand& whole) const {
  const auto differs = [&](int axis) { return operand.extent[axis] != whole.extent[axis]; };
  if (operand && (differs(Operand::outer) || differs(Operand::inner))) {
    fail(show(operand) + " must have the batch axes of " + show(whole));
  }
  shared_or_whole(operand, whole);
}

bool Checks::apart(std::initializer_list<Operand*> inputs, std::initializer_list<Output> outputs,
                   const Operand& only) const {
  bool in_place = false;
  for (const Output& output : outputs) {
    const Operand& operand = *output.operand;
    if (!operand) continue;
    const auto require_apart = [&](const Operand& other) {
      if (other && overlap(operand, other)) fail(show(operand) + " overlaps " + show(other));
    };
    if (overlaps_itself(operand))
      fail("the strides of " + show(operand) + " make its elements overlap");
    require_apart(only);
    for (const Output* earlier = outputs.begin(); earlier != &output; ++earlier)
      require_apart(*earlier->operand);
    for (const Operand* input : inputs) {
      if (input == output.in_place && identical(operand, *input)) {
        in_place = true;
      } else {
        require_apart(*input);
      }
    }
  }
  return in_place;
}

}  // namespace botrys::detail
