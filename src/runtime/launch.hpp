// Runs one problem: its kernel, and then the second look at whatever that doubts.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/core/doubts.hpp>
#include <cstring>

#include "runtime/kernel_table.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail {

template <class Exec>
Index host_threads(const Exec& exec) {
  return is_gpu<Exec> ? 0 : exec.concurrency();
}

/// How many work items it takes to keep the instance busy.
template <class Exec>
Index wanted_items(const Exec& exec, Path path) {
  if (path == Path::vendor) return 1;  // it finds its own parallelism
  if (is_gpu<Exec>) return path == Path::gpu ? tuning::gpu_items : tuning::gpu_teams;
  return Index{exec.concurrency()} * (path == Path::cpu ? tuning::cpu_items_per_thread : 1);
}

/// Runs the kernel alone.
struct FirstLook {
  template <class Exec, class Problem>
  std::size_t operator()(const Target<Exec>& target, const Problem& problem,
                         const Kernel<Problem>& kernel) const {
    return kernel.run(target.for_step(name(kernel.path)), problem);
  }
};

/// For members whose doubts fit in the workspace together. The two looks follow one another, so
/// they share the rest of it.
template <class Exec, class Problem, class First>
std::size_t take_both_looks(const Target<Exec>& target, Problem& problem, Index results_each,
                            const Kernel<Problem>& kernel, First first_look) {
  const std::size_t bytes =
      round_up(Doubts::words_for(problem.batch.size() * results_each) * sizeof(Doubts::Word),
               Arena::alignment);
  // All large batches take the same room, so that the workspace need not grow again.
  const std::size_t room =
      bytes <= tuning::few_doubts / 8
          ? bytes
          : larger<std::size_t>(bytes, tuning::most_doubts / 8 + Arena::alignment);
  const Target<Exec> rest = target.beyond(room).for_step("second look");
  problem.doubts = {reinterpret_cast<Doubts::Word*>(target.workspace), results_each};
  if (!target.measuring()) {
    if constexpr (is_gpu<Exec>) {
      gpu::clear(target.exec, target.call, target.workspace, bytes);
    } else {
      std::memset(target.workspace, 0, bytes);
    }
  }

  const std::size_t first = first_look(rest, problem, kernel);
  // The host does not wait to learn whether a GPU has raised any doubt.
  if (!is_gpu<Exec> && !target.measuring() && !problem.doubts.any()) return 0;
  return room + std::max(first, table_of(problem).second_look.run(rest, problem));
}

/// Returns the bytes of workspace, if the target only measures.
template <class Exec, class Problem, class First = FirstLook>
std::size_t launch(const Target<Exec>& target, const Problem& problem,
                   const Kernel<Problem>& kernel, First first_look = {}) {
  const Index size = problem.batch.size();
  if constexpr (requires { problem.doubts; }) {
    Index results_each = 1;
    if constexpr (requires { problem.columns; }) results_each = larger<Index>(1, problem.columns);
    const Index most = larger<Index>(1, tuning::most_doubts / results_each);
    std::size_t bytes = 0;
    Problem part = problem;
    for (Index first = 0; first < size; first += part.batch.size()) {
      if (size > most) part.batch = problem.batch.part(first, most);
      const auto& own = size > most ? kernel_on(target.exec, part, kernel.path) : kernel;
      bytes = std::max(bytes, take_both_looks(target, part, results_each, own, first_look));
    }
    return bytes;
  } else {
    return size == 0 ? 0 : first_look(target, problem, kernel);
  }
}

/// Likewise, as one step of a call that has taken `path`.
template <class Exec, class Problem>
std::size_t launch(const Target<Exec>& target, const Problem& problem, Path path) {
  return launch(target, problem, kernel_on(target.exec, problem, path));
}

}  // namespace botrys::detail
