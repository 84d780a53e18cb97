// The checks that precede every call. Each throws std::invalid_argument, naming the call, the
// argument and its extents.
#pragma once

#include <botrys/core/operand.hpp>
#include <initializer_list>
#include <string>

namespace botrys::detail {

class Checks {
 public:
  /// The batch of a call is that of its output `result`.
  Checks(const char* call, const Operand& result) : call_(call), result_(result) {}

  [[noreturn]] void fail(const std::string& reason) const;

  /// Returns the size of a square matrix.
  int square(const Operand& a) const;
  void same_rows(const Operand& a, const Operand& b) const;
  void same_matrix_shape(const Operand& a, const Operand& b) const;

  /// Each batch axis must be the call's, or have extent 1 to be shared.
  void input(const Operand& operand) const;

  /// An output must span the batch, and share no memory with itself or `others`. It may be exactly
  /// `in_place`. An output that was left out passes.
  void output(const Operand& operand, std::initializer_list<const Operand*> others,
              const Operand* in_place = nullptr) const;

 private:
  const char* call_;
  const Operand& result_;
};

/// `.only` as an operand, for the checks of overlap.
Operand as_operand(const Selection& only);

}  // namespace botrys::detail
