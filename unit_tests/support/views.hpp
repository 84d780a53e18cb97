// Small helpers for tests that make their own Views.
#pragma once

#include <gmock/gmock.h>

#include <botrys/botrys.hpp>
#include <vector>

namespace test {

using Exec = Kokkos::DefaultExecutionSpace;
using Kokkos::ALL;
using Kokkos::View;

template <class V>
auto on_host(const V& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
}

/// The elements of a View without gaps, in the order of memory.
template <class V>
auto elements(const V& view) {
  const auto host = on_host(view);
  return std::vector<typename V::non_const_value_type>(host.data(), host.data() + host.size());
}

template <class T>
View<T*> on_device(const std::vector<T>& values) {
  View<T*> view("values", values.size());
  Kokkos::deep_copy(view, View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// A View without gaps, whose elements are a fixed sequence in (-1, 1).
template <class V, class... Extents>
V filled(Extents... extents) {
  V view("filled", extents...);
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < host.size(); ++i)
    host.data()[i] = std::sin(static_cast<double>(i * i % 10007 + 1));
  Kokkos::deep_copy(view, host);
  return view;
}

/// Matches a callable that throws std::invalid_argument with all of these words.
template <class... Words>
auto is_refused_with(Words... words) {
  return testing::ThrowsMessage<std::invalid_argument>(
      testing::AllOf(testing::HasSubstr("botrys::"), testing::HasSubstr(words)...));
}

}  // namespace test
