// What a host call runs on. Serial, OpenMP and Threads instances all become a Host, so the library
// is compiled once for them.
//
// Kokkos' own launches share a lock or scratch memory between callers, and go wrong inside the
// caller's OpenMP region or after a fork. A Host that has one thread is a plain function call.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/floating_point.hpp>
#include <botrys/detail/core/kokkos.hpp>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace botrys::detail {

/// It lives for one call, during which its threads have the default floating-point environment.
class Host {
 public:
  using memory_space = Kokkos::HostSpace;

  /// It has only the calling thread where others cannot be woken safely.
  explicit Host(int threads);

  /// The threads of a call that names no instance: all of them for the main thread and for the one
  /// that adopted them, and one for any other.
  static int default_threads();
  static void adopt_threads();
  /// Whether this thread is inside an OpenMP parallel region.
  static bool is_in_region();
  /// Whether this process was forked from one that may have had threads, which are then gone.
  static bool is_forked();

  static const char* name() { return "the host"; }
  int concurrency() const { return threads_; }
  static void fence() {}

  /// Calls work(thread, threads) on at most `wanted` threads, which run at the same time.
  template <class Work>
  void on_threads(std::string_view label, Index wanted, const Work& work) const {
    run(label, static_cast<int>(smaller<Index>(wanted, threads_)), std::cref(work));
  }

  /// Calls work(begin, end) for equal shares of [0, count), at most one for each `grain` indices.
  template <class Work>
  void on_shares(std::string_view label, Index count, Index grain, const Work& work) const {
    on_threads(label, ceil_div(count, grain), [&](Index thread, Index threads) {
      const Index share = ceil_div(count, threads);
      work(smaller(thread * share, count), smaller((thread + 1) * share, count));
    });
  }

 private:
  void run(std::string_view label, int wanted, const std::function<void(int, int)>& work) const;

  DefaultFloatingPoint floating_point_;
  int threads_;
};

/// What the compiled library takes in the place of an execution space instance.
template <class Exec>
decltype(auto) executor_of(const Exec& exec) {
  if constexpr (is_gpu<Exec> || std::is_same_v<Exec, Host>) {
    return (exec);
  } else {
    return Host(exec.concurrency());
  }
}

/// Expands X(Executor) for each that the library is compiled for.
#define BOTRYS_FOR_EACH_EXECUTOR(X) X(botrys::detail::Host) BOTRYS_IF_GPU(X)

/// Calls f(i) for each i in [0, count). On the host, a thread is worth waking for `grain` of them.
template <class Exec, class F>
void for_each_index(std::string_view label, const Exec& exec, Index count, const F& f,
                    Index grain = 1) {
  if constexpr (is_gpu<Exec>) {
    Kokkos::parallel_for(std::string(label), without_waiting(Range<Exec>(exec, 0, count)), f);
  } else {
    executor_of(exec).on_shares(label, count, grain, [&](Index begin, Index end) {
      const F own = f;  // which no store can change, so its members stay in registers
      for (Index i = begin; i < end; ++i) own(i);
    });
  }
}

/// For for_each_index.
template <class T>
struct Clear {
  T* values;

  KOKKOS_FUNCTION void operator()(Index i) const { values[i] = 0; }
};

/// As Kokkos::parallel_reduce, for a reducer whose result is on the host. It waits for the
/// instance.
template <class Exec, class F, class Reducer>
void reduce_indices(std::string_view label, const Exec& exec, Index count, const F& f,
                    const Reducer& reducer, Index grain = 1) {
  if constexpr (is_gpu<Exec>) {
    Kokkos::parallel_reduce(std::string(label), Range<Exec>(exec, 0, count), f, reducer);
    exec.fence();
  } else {
    std::mutex joining;
    reducer.init(reducer.reference());
    executor_of(exec).on_shares(label, count, grain, [&](Index begin, Index end) {
      typename Reducer::value_type own;
      reducer.init(own);
      for (Index i = begin; i < end; ++i) f(i, own);
      const std::lock_guard lock(joining);
      reducer.join(reducer.reference(), own);
    });
  }
}

/// One element of an array in the instance's memory. It waits for the instance.
template <class Exec, class T>
T read_element([[maybe_unused]] const Exec& exec, const T* element) {
  T value{};
  if constexpr (is_gpu<Exec>) {
    Kokkos::deep_copy(exec, Kokkos::View<T, Kokkos::HostSpace>(&value),
                      Kokkos::View<const T, typename Exec::memory_space>(element));
    exec.fence();
  } else {
    value = *element;
  }
  return value;
}

}  // namespace botrys::detail
