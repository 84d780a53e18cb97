#include "mpi/shapes.hpp"

#include <algorithm>

namespace botrys::detail::mpi {
namespace {

std::string extents(const Array& array) {
  std::string text;
  for (int axis = 0; axis < array.rank; ++axis)
    text += (axis == 0 ? "" : ", ") + std::to_string(array.extent[axis]);
  return '(' + text + ')';
}

}  // namespace

Order order_of(const Array& array) {
  Order order{3, 2, 1, 0};
  // An axis of extent 1 has no stride. It goes last, since a batch may be longer on other ranks.
  std::ranges::stable_sort(order, {}, [&](int axis) {
    return array.extent[axis] == 1 ? INT64_MAX : array.stride[axis];
  });
  return order;
}

Array packed(Array shape, const Order& order, void* data) {
  shape.data = data;
  Index stride = 1;
  for (const int axis : order) {
    shape.stride[axis] = shape.extent[axis] == 1 ? 0 : stride;
    stride *= shape.extent[axis];
  }
  return shape;
}

std::string show(const Array& array) { return array.name + (' ' + extents(array)); }

void check_shape(const Checks& checks, const Array& array, Index members, const Array& model,
                 int holder) {
  const std::string there = " on rank " + std::to_string(holder);
  if (array.rank != model.rank || array.element_bytes != model.element_bytes ||
      array.kind != model.kind)
    checks.fail(show(array) + " must have the type of the View" + there);
  if (members == 0 && array.empty()) return;
  if (array.members() != members)
    checks.fail(show(array) + " must have " + std::to_string(members) + " members");
  if (!std::equal(array.extent.begin() + 1, array.extent.end(), model.extent.begin() + 1))
    checks.fail("the members of " + show(array) + " must be like those of " + extents(model) +
                there);
  if (array.data == nullptr && !array.empty()) checks.fail(show(array) + " has no data");
}

}  // namespace botrys::detail::mpi
