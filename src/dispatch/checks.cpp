#include "dispatch/checks.hpp"

#include <limits>
#include <stdexcept>

#include "dispatch/overlap.hpp"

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

int Checks::square(const Operand& a) const {
  const Index n = a.extent[Operand::row];
  if (a.extent[Operand::column] != n) fail(show(a) + " must hold square matrices");
  if (n > std::numeric_limits<int>::max()) fail(show(a) + " has more rows than a pivot can name");
  return static_cast<int>(n);
}

void Checks::same_rows(const Operand& a, const Operand& b) const {
  if (a.extent[Operand::row] != b.extent[Operand::row]) {
    fail(show(b) + " must have as many rows as " + show(a));
  }
}

void Checks::same_matrix_shape(const Operand& a, const Operand& b) const {
  same_rows(a, b);
  if (a.extent[Operand::column] != b.extent[Operand::column]) {
    fail(show(b) + " must have as many columns as " + show(a));
  }
}

void Checks::input(const Operand& operand) const {
  if (operand.data == nullptr && !operand.empty()) fail(show(operand) + " has no data");
  for (const auto axis : {Operand::outer, Operand::inner}) {
    if (operand.extent[axis] != result_.extent[axis] && operand.extent[axis] != 1) {
      fail("each batch axis of " + show(operand) + " must match " + show(result_) +
           " or have extent 1");
    }
  }
}

void Checks::output(const Operand& operand, std::initializer_list<const Operand*> others,
                    const Operand* in_place) const {
  if (!operand) return;
  for (const auto axis : {Operand::outer, Operand::inner}) {
    if (operand.extent[axis] != result_.extent[axis]) {
      fail(show(operand) + " must have the batch axes of " + show(result_));
    }
  }
  input(operand);
  if (overlaps_itself(operand))
    fail("the strides of " + show(operand) + " make its elements overlap");
  for (const Operand* other : others) {
    if (*other && overlap(operand, *other)) fail(show(operand) + " overlaps " + show(*other));
  }
  if (in_place != nullptr && !identical(operand, *in_place) && overlap(operand, *in_place)) {
    fail(show(operand) + " overlaps " + show(*in_place) + " without being exactly it");
  }
}

Operand as_operand(const Selection& only) {
  if (!only) return {};
  return {".only", const_cast<void*>(only.data), only.wide ? 8 : 4,     1,
          0,       {1, only.size, 1, 1},         {0, only.stride, 0, 0}};
}

}  // namespace botrys::detail
