// A team of host threads as the team algorithms want it; see serial_team.hpp. It forgets how its
// threads meet, so that one copy of an algorithm serves the library's teams and Kokkos' own.
#pragma once

#include <botrys/detail/core/kokkos.hpp>
#include <botrys/detail/teams/serial_team.hpp>

namespace botrys::detail {

class HostTeam {
 public:
  static constexpr bool in_lockstep = false;

  /// A barrier. Where the threads give values, each gets the largest.
  using Meet = void (*)(const void* handle, Index* value);

  BOTRYS_INLINE HostTeam(int rank, int size, const void* handle, Meet barrier)
      : rank_(rank), size_(size), handle_(handle), meet_(barrier) {}

  template <class Handle>
  BOTRYS_INLINE explicit HostTeam(const Handle& handle)
      : HostTeam(handle.team_rank(), handle.team_size(), &handle, meet<Handle>) {}

  BOTRYS_INLINE int threads() const { return size_; }

  template <class F>
  BOTRYS_INLINE void each(Index count, F f) const {
    for (auto [i, end] = share(count); i < end; ++i) f(i);
    if (size_ > 1) meet_(handle_, nullptr);
  }

  template <class F>
  BOTRYS_INLINE void each(Index rows, Index columns, F f) const {
    each(rows, [&](Index i) BOTRYS_INLINED {
      SerialTeam{}.each(columns, [&](Index j) BOTRYS_INLINED { f(i, j); });
    });
  }

  template <class F>
  BOTRYS_INLINE Index max(Index count, F f) const {
    Index result = 0;
    for (auto [i, end] = share(count); i < end; ++i) result = larger<Index>(result, f(i));
    if (size_ > 1) meet_(handle_, &result);
    return result;
  }

  template <class F>
  BOTRYS_INLINE Index max(Index rows, Index columns, F f) const {
    return max(rows, [&](Index i) BOTRYS_INLINED {
      return SerialTeam{}.max(columns, [&](Index j) BOTRYS_INLINED { return f(i, j); });
    });
  }

 private:
  struct Share {
    Index begin, end;
  };

  /// It rounds up, so that the first thread has index 0 of every range, as on a GPU.
  BOTRYS_FUNCTION Share share(Index count) const {
    if (size_ == 1) return {0, count};
    return {ceil_div<Index>(count * rank_, size_), ceil_div<Index>(count * (rank_ + 1), size_)};
  }

  template <class Handle>
  static BOTRYS_FUNCTION void meet(const void* any_handle, Index* value) {
    const auto& handle = *static_cast<const Handle*>(any_handle);
    if (value != nullptr) handle.team_reduce(Kokkos::Max<Index>(*value));
    handle.team_barrier();
  }

  int rank_, size_;
  const void* handle_;
  Meet meet_;
};

}  // namespace botrys::detail
