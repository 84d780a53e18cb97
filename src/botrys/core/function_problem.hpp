// The checked arguments of the exponential and its kin; see also problems.hpp.
#pragma once

#include <botrys/core/problems.hpp>

namespace botrys::detail {

/// The exponential family.
enum class Function {
  expm,      ///< F = exp(A)
  frechet,   ///< The same if there is an F, and G is its derivative in the direction B.
  phi,       ///< F and the matrices after it are the phi functions from `first` to `last`.
  times,     ///< F = exp(t A)
  multiply,  ///< G = exp(t A^T) B
};

template <class T>
struct FunctionOperands {
  Function function;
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

  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n *
           (n * (function == Function::frechet || function == Function::phi ? 20 : 7) +
            static_cast<double>(columns));
  }
};

/// The kernels are compiled for each function.
template <class T, Function Kind>
struct FunctionProblem : FunctionOperands<T> {
  static constexpr Function kind = Kind;
  static constexpr bool cost_varies = true, has_blocked_kernel = Kind == Function::expm;
};

template <class T>
using ExpmProblem = FunctionProblem<T, Function::expm>;
template <class T>
using FrechetProblem = FunctionProblem<T, Function::frechet>;
template <class T>
using PhiProblem = FunctionProblem<T, Function::phi>;
template <class T>
using TimesProblem = FunctionProblem<T, Function::times>;
template <class T>
using MultiplyProblem = FunctionProblem<T, Function::multiply>;

}  // namespace botrys::detail
