// The checks that precede every call. Each throws std::invalid_argument, naming the call, the
// argument and its extents. Operands that were left out pass.
#pragma once

#include <botrys/detail/core/operand.hpp>
#include <initializer_list>
#include <string>

namespace botrys::detail {

/// An output, and the input that it may be exactly.
struct Output {
  Operand* operand;
  const Operand* in_place = nullptr;
  bool may_be_sum = false;  ///< Whether it may have extent 1 along a batch axis.
};

class Checks {
 public:
  constexpr explicit Checks(const char* call) : call_(call) {}

  const char* name() const { return call_; }
  [[noreturn]] void fail(const std::string& reason) const;

  /// Returns the rows and columns, which a factorisation counts in int.
  std::pair<int, int> extents(const Operand& a) const;
  /// Returns the size of a square matrix.
  int square(const Operand& a) const;
  /// `operand` must hold matrices of this shape, which follows from `other`.
  void shape(const Operand& operand, Index rows, Index columns, const Operand& other) const;

  /// Each member must be a vector with the `count` entries of a pattern.
  void entries(const Operand& values, Index count) const;

  /// Each batch axis must be that of `whole`, or have extent 1 to be shared.
  void shared_or_whole(const Operand& operand, const Operand& whole) const;
  void whole(const Operand& operand, const Operand& whole) const;

  /// No output may share memory with itself, with another, with `only` or with an input.
  /// Returns whether one is exactly its `in_place`.
  bool apart(std::initializer_list<Operand*> inputs, std::initializer_list<Output> outputs,
             const Operand& only) const;

 private:
  const char* call_;
};

}  // namespace botrys::detail
