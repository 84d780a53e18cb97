// Matches the shapes of a call's inputs to their letters, as in "nn" and "nk", and gives those of
// its results. The axis k is left out where the input that has it is a vector.
#pragma once

#include <stdexcept>
#include <string>

#include "arrays.hpp"

namespace botrys::python {

/// Python sees it as LinAlgError.
struct ShapeError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

class Shapes {
 public:
  /// `extent` is that of the axis e, which no input has.
  Shapes(const std::string& call, int64_t extent) : call_(call) {
    extents_.fill(unknown);
    of('e') = extent;
  }

  /// Also sets the array's own_axes.
  void take(Array& array, std::string_view letters) {
    const std::size_t rank = array.held.ndim();
    if (rank == 1 && letters.ends_with('k')) vectors_ = true;
    letters = present(letters);
    if (rank < letters.size()) fail("too few dimensions in", array);
    array.own_axes = letters.size();
    for (std::size_t i = 0; i < letters.size(); ++i) {
      const auto extent = static_cast<int64_t>(array.held.shape(array.batch_axes() + i));
      int64_t& known = of(letters[i]);
      if (known != unknown && known != extent)
        fail(i > 0 && letters[0] == letters[i] && first_ ? "expected square matrices, and not"
                                                         : "Incompatible dimensions in",
             array);
      known = extent;
    }
    if (batch_.size() < array.batch_axes()) batch_.resize(array.batch_axes(), 1);
    for (std::size_t back = 0; back < array.batch_axes(); ++back) {
      if (batch_[back] == 1) batch_[back] = array.extent(back);
      if (array.extent(back) != 1 && array.extent(back) != batch_[back])
        fail("the batch does not broadcast with", array);
    }
    first_ = false;
  }

  std::string_view present(std::string_view letters) const {
    return vectors_ && letters.ends_with('k') ? letters.substr(0, letters.size() - 1) : letters;
  }

  nb::tuple of_result(std::string_view letters) {
    nb::list shape;
    for (std::size_t back = batch_.size(); back > 0; --back) shape.append(batch_[back - 1]);
    for (const char letter : present(letters)) shape.append(of(letter));
    return nb::tuple(shape);
  }

  /// From its last axis back.
  std::span<const int64_t> batch() const { return batch_; }

 private:
  static constexpr int64_t unknown = -1;

  int64_t& of(char letter) { return extents_.at(letter - 'a'); }

  [[noreturn]] void fail(const char* words, const Array& array) const {
    std::string shape;
    for (std::size_t i = 0; i < array.held.ndim(); ++i)
      shape += (i > 0 ? ", " : "") + std::to_string(array.held.shape(i));
    throw ShapeError("botrys." + call_ + ": " + words + " the shape (" + shape + ")");
  }

  const std::string& call_;
  std::array<int64_t, 26> extents_;
  std::vector<int64_t> batch_;
  bool vectors_ = false, first_ = true;
};

}  // namespace botrys::python
