// The exponential family in rounds, which lets a vendor's GEMM do its products.
//
// A kernel cannot call the library. So each round replays the one algorithm from the start,
// skipping the steps that are done, works up to the next product, and asks for that. The algorithm
// decides only by its reductions, so a log of those makes it retrace its own path.
#pragma once

#include <string>
#include "ops/expm/problem.hpp"

namespace botrys::detail::team {

template <class T>
struct Progress {
  /// Two for each of the most squarings there can be, and a few more.
  static constexpr int most_reductions = 2 * Format<RealOf<T>>::bias + 160;

  int products;  ///< How many are done, or -1 when all is.
  Index log[most_reductions];
};

/// For the `count` work items from `first` on. Without memory, there are no rounds.
template <class T>
struct Round {
  Index first = 0, count = 0;
  bool begins = true;
  T* memory = nullptr;  ///< Of each work item's engine.
  Progress<T>* progress = nullptr;
  T** operands = nullptr;  ///< Three lists of `count`, for the products that it asks for.
  int* asked = nullptr;
};

}  // namespace botrys::detail::team
