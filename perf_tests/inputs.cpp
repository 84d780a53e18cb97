#include "inputs.hpp"

namespace perf {
namespace {

using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

/// The SplitMix64 hash of a counter, as a number in (-1, 1).
KOKKOS_INLINE_FUNCTION double uniform(std::uint64_t counter) {
  std::uint64_t z = (counter + 1) * 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return static_cast<double>(z >> 11) * 0x1p-52 - 1;
}

template <class T>
struct Fill {
  Batch<T> batch;
  Kind kind;

  KOKKOS_FUNCTION void operator()(Index m) const {
    const std::size_t rows = batch.extent(1), columns = batch.extent(2);
    const std::uint64_t seed = (std::uint64_t{columns} << 48) + m * (2 * rows * columns + 1);
    const auto noise = [&](std::size_t i, std::size_t j) {
      const std::uint64_t counter = seed + 2 * (j * rows + i);
      return Kokkos::complex<double>(uniform(counter + 1),
                                     std::is_arithmetic_v<T> ? 0 : uniform(counter + 2));
    };
    const auto entry = [&](std::size_t i, std::size_t j) -> Kokkos::complex<double> {
      if (kind == Kind::general || kind == Kind::exponent || i > j) return noise(i, j);
      if (i == j) return 1.5 * static_cast<double>(rows);
      return kind == Kind::positive ? conj(noise(j, i)) : Kokkos::complex<double>();
    };
    const bool exponent = kind == Kind::exponent;
    double norm = 0;
    for (std::size_t j = 0; exponent && j < columns; ++j) {
      double sum = 0;
      for (std::size_t i = 0; i < rows; ++i) sum += sqrt((entry(i, j) * conj(entry(i, j))).real());
      norm = sum > norm ? sum : norm;
    }
    const double scale = exponent ? (6 + uniform(seed)) / norm : 1;
    for (std::size_t j = 0; j < columns; ++j) {
      for (std::size_t i = 0; i < rows; ++i) {
        if constexpr (std::is_arithmetic_v<T>) {
          batch(m, i, j) = static_cast<T>(scale * entry(i, j).real());
        } else {
          batch(m, i, j) = T(scale * entry(i, j));
        }
      }
    }
  }
};

template <class T>
support::Dense member(const Batch<T>& batch, Index m) {
  const Kokkos::View<T**> copy("member", batch.extent(1), batch.extent(2));
  Kokkos::deep_copy(copy, Kokkos::subview(batch, m, Kokkos::ALL, Kokkos::ALL));
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, copy);
  return support::Dense::from(host.extent_int(0), host.extent_int(1),
                              [&](int i, int j) { return support::to_exact(host(i, j)); });
}

}  // namespace

template <class T>
Batch<T> random_batch(Layout layout, Index count, int rows, int columns, Kind kind) {
  Batch<T> batch = allocate<T>(layout, count, rows, columns);
  Kokkos::parallel_for("fill", Range(0, count), Fill<T>{batch, kind});
  return batch;
}

template <class T>
void raise(const Batch<T>& batch, int row, double amount) {
  const Index count = batch.extent(0), columns = batch.extent(2);
  const T step = support::from_exact<T>(amount);
  Kokkos::parallel_for(
      "raise", count * columns,
      KOKKOS_LAMBDA(Index e) { batch(e / columns, row, e % columns) += step; });
}

template <class T>
double worst_error(const std::vector<Batch<T>>& batches,
                   const std::function<double(const std::vector<support::Dense>&)>& error) {
  const Index last = static_cast<Index>(batches.back().extent(0)) - 1;
  double worst = 0;
  for (const Index m : {Index{0}, last / 3, last / 2, last}) {
    std::vector<support::Dense> members;
    members.reserve(batches.size());
    for (const Batch<T>& batch : batches)
      members.push_back(member(batch, batch.extent(0) == 1 ? 0 : m));
    worst = std::max(worst, error(members));
  }
  return worst;
}

#define PERF_INSTANTIATE(T)                                      \
  template Batch<T> random_batch(Layout, Index, int, int, Kind); \
  template void raise(const Batch<T>&, int, double);             \
  template double worst_error(const std::vector<Batch<T>>&,      \
                              const std::function<double(const std::vector<support::Dense>&)>&);
PERF_INSTANTIATE(float)
PERF_INSTANTIATE(double)
PERF_INSTANTIATE(Kokkos::complex<float>)
PERF_INSTANTIATE(Kokkos::complex<double>)

}  // namespace perf
