// Turns the arrays and options of a C call into operands. It checks at run time what the C++ calls
// check as they are compiled.
#pragma once

#include <botrys.h>

#include <botrys/detail/core/options.hpp>
#include <botrys/detail/spectral/function.hpp>
#include <optional>

#include "runtime/checks.hpp"
#include "runtime/foreign.hpp"

namespace botrys::detail::c {

/// What an array must hold.
enum class Holds { scalars, reals, ints };

/// In place of the axes of a member: one or two, as B and X have.
inline constexpr int sides = -1;

/// Whether calls on host arrays can be made. Those on a GPU also need Kokkos.
bool is_started();

inline int owner_of(const botrys_array& array) {
  return (array.flags & BOTRYS_ON_HOST) != 0 || !Kokkos::is_initialized()
             ? gpu::host
             : gpu::owner_of(array.data);
}

class Reader : public Checks {
 public:
  Reader(const char* call, const botrys_options* given);

  const botrys_options options;

  /// Takes the scalar and the batch axes of the call from an array with these other axes.
  Scalar lead(const char* name, const botrys_array& array, int axes = 2);
  /// Likewise from statuses.
  void lead_by_info(const botrys_array& info);

  Operand input(const char* name, const botrys_array& array, int axes = 2,
                Holds holds = Holds::scalars);
  Operand output(const char* name, const botrys_array& array, int axes = 2,
                 Holds holds = Holds::scalars);
  /// An output that may be left out.
  Operand optional(const char* name, const botrys_array& array, int axes = 0,
                   Holds holds = Holds::ints);
  /// Those of a member of B, once that has been read.
  int rhs_axes() const { return rhs_axes_; }
  /// Takes out the axis that counts the matrices of a member, and gives its extent and stride.
  botrys_array unstack(const char* name, botrys_array array, Index& count, Index& step) const;
  Kokkos::complex<double> number(const char* name, const botrys_array& array) const;

  Op op(int value) const;
  Triangle triangle() const { return options.upper != 0 ? Triangle::upper : Triangle::lower; }
  Function function() const;
  const Gamma* gamma();
  Options common();

  /// Where all arrays are.
  bool on_gpu() const { return owner_ != gpu::host; }
  Index lead_entries() const { return lead_entries_; }

 private:
  void check(const char* name, const botrys_array& array, int type);
  void locate(const char* name, int owner);

  const char *lead_ = nullptr, *located_ = nullptr;  ///< The names of the arrays that set the rest.
  int type_ = 0, batch_axes_ = 0, rhs_axes_ = 0;
  int owner_ = gpu::host;
  Index lead_entries_ = 1;
  std::optional<Gamma> gamma_;
};

}  // namespace botrys::detail::c
