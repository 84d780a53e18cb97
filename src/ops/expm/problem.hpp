// The problems of the exponential and its relatives.
#pragma once

#include <botrys/detail/core/forms.hpp>
#include "runtime/hardware.hpp"

namespace botrys::detail {

template <class T>
struct FunctionOperands {
  ExpmKind function;
  Batch batch;
  Matrices<const T> a;
  Matrices<T> f;
  Statuses info;
  int n;
  Matrices<const T> b{};
  Matrices<T> g{};
  Matrices<const RealOf<T>> times{};
  RealOf<T> time = 1;  ///< If there are no `times`.
  Index columns = 0;
  Index f_step = 0;
  int first = 0, last = 0;
  bool conjugated = false;  ///< Of A, in `frechet`.
  Doubts doubts{};

  BOTRYS_INLINE RealOf<T> time_of(Member member) const {
    return times.data == nullptr ? time : *times[member].data;
  }

  /// Where the k-th matrix of F is.
  BOTRYS_INLINE Matrices<T> f_at(int k) const {
    Matrices<T> part = f;
    part.data += k * f_step;
    return part;
  }

  std::array<Index, 1> extents() const { return {n}; }

  static constexpr bool cost_varies = true;
  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n *
           (n * (function == ExpmKind::frechet || function == ExpmKind::phi ? 20 : 7) +
            static_cast<double>(columns));
  }
};

/// The kernels are compiled for each function.
template <class T, ExpmKind Kind>
struct FunctionProblem : FunctionOperands<T> {
  static constexpr ExpmKind kind = Kind;
};

template <class T>
using ExpmProblem = FunctionProblem<T, ExpmKind::expm>;
template <class T>
using FrechetProblem = FunctionProblem<T, ExpmKind::frechet>;
template <class T>
using PhiProblem = FunctionProblem<T, ExpmKind::phi>;
template <class T>
using TimesProblem = FunctionProblem<T, ExpmKind::times>;
template <class T>
using MultiplyProblem = FunctionProblem<T, ExpmKind::multiply>;

/// Expands X(Problem) for each of the template aliases above, but for ExpmProblem.
#define BOTRYS_FOR_EACH_RELATIVE(X) \
  X(FrechetProblem) X(PhiProblem) X(TimesProblem) X(MultiplyProblem)

template <class T, ExpmKind Kind>
Table<FunctionProblem<T, Kind>> table_of(const FunctionProblem<T, Kind>& problem);

namespace gpu {

/// The largest n for which the device has room for a function's matrices.
template <class T, ExpmKind Kind>
int largest_function(const Device& device);

}  // namespace gpu

}  // namespace botrys::detail
