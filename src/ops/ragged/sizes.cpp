#include <algorithm>
#include <botrys/detail/core/ragged_sizes.hpp>
#include <climits>
#include <map>
#include <numeric>

#include "runtime/checks.hpp"

namespace botrys::ragged {
namespace {

using detail::Index;
using OnHost = Kokkos::View<Index*, Kokkos::HostSpace>;

constexpr detail::Checks checks("botrys::ragged::Sizes");

template <class Exec>
auto allocate(std::size_t size) {
  return Kokkos::View<Index*, typename Exec::memory_space>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "botrys::ragged::Sizes"), size);
}

template <class Exec>
auto uploaded(const Exec& exec, std::vector<Index> values) {
  auto view = allocate<Exec>(values.size());
  if constexpr (detail::is_gpu<Exec>) {
    Kokkos::deep_copy(exec, view, OnHost(values.data(), values.size()));
    exec.fence();
  } else {
    std::ranges::copy(values, view.data());
  }
  return view;
}

struct Widen {
  detail::Selection list;
  Index* wide;

  KOKKOS_FUNCTION void operator()(Index i) const { wide[i] = list[i]; }
};

}  // namespace

template <class Exec>
Sizes::Integers Sizes::read(const Exec& exec, const detail::Operand& list, bool on_host) {
  constexpr auto axis = detail::Operand::inner;
  const detail::Selection stored{list.data, list.extent[axis], list.stride[axis],
                                 list.element_bytes == 8};
  Integers values(stored.size);
  if (on_host) {
    exec.fence();
    for (Index i = 0; i < stored.size; ++i) values[i] = stored[i];
  } else if constexpr (detail::is_gpu<Exec>) {
    const auto wide = allocate<Exec>(values.size());
    detail::for_each_index("botrys::ragged::Sizes", exec, stored.size, Widen{stored, wide.data()});
    Kokkos::deep_copy(exec, OnHost(values.data(), values.size()), wide);
    exec.fence();
  }
  return values;
}

Sizes::Integers Sizes::uniform(std::int64_t count, int n) {
  if (count < 0)
    checks.fail("the count is " + std::to_string(count) + ", and must not be negative");
  return Integers(count, n);  // NOLINT(modernize-return-braced-init-list): that would list the two
}

template <class Exec>
void Sizes::set(const Exec& exec, Integers sizes) {
  Integers matrix_starts(sizes.size()), vector_starts(sizes.size()), all(sizes.size());
  for (std::size_t m = 0; m < sizes.size(); ++m) {
    const Index n = sizes[m];
    matrix_starts[m] = matrix_entries_;
    vector_starts[m] = vector_entries_;
    if (n < 0 || n > INT_MAX || __builtin_add_overflow(matrix_entries_, n * n, &matrix_entries_)) {
      checks.fail("matrix " + std::to_string(m) + " has the size " + std::to_string(n) +
                  ", which is " + (n < 0 ? "negative" : "too large"));
    }
    vector_entries_ += n;
  }
  matrix_starts_ = {"sizes", uploaded(exec, std::move(matrix_starts))};
  vector_starts_ = {"sizes", uploaded(exec, std::move(vector_starts))};
  sizes_ = std::make_shared<Integers>(std::move(sizes));
  std::iota(all.begin(), all.end(), 0);
  group(exec, all);
}

template <class Exec>
void Sizes::group(const Exec& exec, const Integers& members) {
  std::map<Index, Integers> by_size;
  std::vector<bool> seen(sizes_->size());
  for (const Index m : members) {
    if (m < 0 || m >= count() || seen[m]) {
      checks.fail("only() got the index " + std::to_string(m) +
                  (m < 0 || m >= count()
                       ? ", but the batch has " + std::to_string(count()) + " members"
                       : " twice"));
    }
    seen[m] = true;
    by_size[(*sizes_)[m]].push_back(m);
  }
  std::vector<Group> groups;
  groups.reserve(by_size.size());
  for (auto& [n, alike] : by_size)
    groups.push_back({static_cast<int>(n), uploaded(exec, std::move(alike))});
  groups_ = std::make_shared<std::vector<Group>>(std::move(groups));
}

#define BOTRYS_INSTANTIATE(Exec)                                                   \
  template Sizes::Integers Sizes::read(const Exec&, const detail::Operand&, bool); \
  template void Sizes::set(const Exec&, Integers);                                 \
  template void Sizes::group(const Exec&, const Integers&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::ragged
