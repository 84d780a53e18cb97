// Sizes that the compiler knows.
#pragma once

#include <utility>

namespace botrys::detail {

template <int N>
using Constant = std::integral_constant<int, N>;

/// Calls f(Constant<n>), for an n from 1 to Largest.
template <int Largest, class F>
void with_size(int n, F f) {
  [&]<int... I>(std::integer_sequence<int, I...>) {
    ((n == I + 1 ? f(Constant<I + 1>{}) : void()), ...);
  }
  (std::make_integer_sequence<int, Largest>());
}

}  // namespace botrys::detail
