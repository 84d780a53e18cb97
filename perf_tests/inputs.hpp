// Seeded batches in the default execution space, and the helpers that every operation's rows use.
#pragma once

#include <Kokkos_Core.hpp>
#include <dense.hpp>
#include <layouts.hpp>

#include "harness.hpp"
#include "peers/peers.hpp"

namespace perf {

using Exec = Kokkos::DefaultExecutionSpace;
using support::Layout;

template <class T>
using Batch = Kokkos::View<T***, Kokkos::LayoutStride>;

inline constexpr Layout tuned_layouts[] = {Layout::rows, Layout::columns, Layout::left};

template <class T>
Batch<T> allocate(Layout layout, Index count, int rows, int columns) {
  return Batch<T>("batch", support::strides<Kokkos::LayoutStride>(layout, count, rows, columns));
}

enum class Kind {
  general,   ///< Entries uniform in (-1, 1).
  exponent,  ///< The same, scaled to a 1-norm between 5 and 7.
  positive,  ///< Hermitian, with a dominant diagonal.
  lower,     ///< The lower triangle of that.
};

/// The same matrices in any layout.
template <class T>
Batch<T> random_batch(Layout layout, Index count, int rows, int columns, Kind kind = Kind::general);

/// The worst of error(inputs...) over a few members, which it gets as Dense matrices.
template <class T>
double worst_error(const std::vector<Batch<T>>& batches,
                   const std::function<double(const std::vector<support::Dense>&)>& error);

/// Of a batch without gaps.
template <class T>
Kokkos::View<T*> flat(const Batch<T>& batch) {
  return Kokkos::View<T*>(batch.data(), batch.size());
}

/// Adds to one row of each matrix.
template <class T>
void raise(const Batch<T>& batch, int row, double amount);

template <class T>
Index batch_size(int n) {
  return std::clamp<Index>(settings().bytes / Index{sizeof(T)} / n / n, 1, settings().count);
}

/// `entries` are read or written, and `multiplications` are of T.
template <class T>
Row make_row(const std::string& operation, int n, double entries, double multiplications) {
  return {operation, scalar_name<T>(), n, entries * sizeof(T) + sizeof(int),
          multiplications * (std::is_arithmetic_v<T> ? 2 : 8)};
}

/// Calls f(T{}, n) for each scalar and size.
template <class F>
void for_each_case(F f) {
  const auto sizes = [&](auto scalar) {
    for (const int n : settings().sizes) f(scalar, n);
  };
  sizes(double{});
  sizes(float{});
  sizes(Kokkos::complex<double>{});
  sizes(Kokkos::complex<float>{});
}

}  // namespace perf
