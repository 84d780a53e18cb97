// The back end of the CPU kernels, which spreads work items over the threads of a host call.
#pragma once

#include <atomic>

#include "backends/cpu/cpu.hpp"
#include "runtime/kernel_table.hpp"
#include "tuning/cpu.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail {

/// How many work items of a problem are sooner done one by one than as one interleaved group.
template <template <class> class Problem, class T>
Index few_items(const Problem<T>& problem) {
  return tuning::cpu_few_items(problem.extents().front(), simd_width<T>());
}

/// Whether a batch has enough work items for a kernel that has a matrix in each SIMD lane.
template <class Problem>
bool fills_lanes(const Problem& problem) {
  return problem.batch.items() > few_items(problem);
}

/// An interleaved kernel takes as long for one matrix as for a whole group. So it may name another
/// kernel for the `Remainder` that a batch leaves, if that is only a few.
template <Name Kernel, Name Remainder = "">
struct OnCpu {
  static constexpr const char* name = Kernel.text;
  static constexpr Path path = Path::cpu;
  template <class Exec>
  static constexpr bool runs_on = !is_gpu<Exec>;

  /// The problem has multiplications(), roughly for the whole batch, and says whether its
  /// `cost_varies` with the values.
  template <class Problem>
  static std::size_t run(const Target<Host>& target, const Problem& problem) {
    const Index items = problem.batch.items(), concurrency = target.exec.concurrency();
    const double worth_waking = problem.multiplications() / tuning::cpu_work_per_thread;
    // Even making the label takes long beside a small call.
    if ((concurrency == 1 || worth_waking < 2) &&
        (target.measuring() || !Kokkos::Tools::profileLibraryLoaded()))
      return on_thread(problem, {0, target.measuring() ? 0 : items}, target.workspace)
          .scratch_bytes;

    const cpu::Needs needs = on_thread(problem, {}, nullptr);
    const Index steps = ceil_div(items, needs.items_in_step);
    Index threads = std::min(
        {concurrency, steps, tuning::cpu_threads_with_room(concurrency, needs.scratch_bytes)});
    if (worth_waking < static_cast<double>(threads)) threads = static_cast<Index>(worth_waking);
    threads = std::max<Index>(threads, 1);
    if (target.measuring()) return threads * needs.scratch_bytes;

    // Equal shares keep each thread on the memory that it touched first. Where the cost depends on
    // the values, smaller chunks let a thread that finishes early take more.
    const Index chunk = ceil_div(steps, threads * (Problem::cost_varies && threads > 1 ? 16 : 1)) *
                        needs.items_in_step;
    std::atomic<Index> taken = 0;
    target.exec.on_threads(target.label(), threads, [&](Index thread, Index all) {
      for (Index first = thread * chunk; first < items; first = (all + taken++) * chunk)
        on_thread(problem, {first, std::min(first + chunk, items)},
                  target.workspace + thread * needs.scratch_bytes);
    });
    return 0;
  }

 private:
  template <template <class> class Problem, class T>
  requires(Remainder.text[0] != 0) static cpu::Needs
      on_thread(const Problem<T>& problem, cpu::ItemRange items, std::byte* scratch) {
    const Index few = few_items(problem);
    if (few == 0) return cpu::run<Kernel>(problem, items, scratch);
    const Index rest = (items.end - items.begin) % simd_width<T>(),
                cut = items.end - (rest <= few ? rest : 0);
    const bool measuring = scratch == nullptr;
    cpu::Needs groups{}, others{};
    if (measuring || cut > items.begin)
      groups = cpu::run<Kernel>(problem, {items.begin, cut}, scratch);
    if (measuring || cut < items.end)
      others = cpu::run<Remainder>(problem, {cut, items.end}, scratch);
    return {larger(groups.scratch_bytes, others.scratch_bytes), groups.items_in_step};
  }

  template <class Problem>
  static cpu::Needs on_thread(const Problem& problem, cpu::ItemRange items, std::byte* scratch) {
    return cpu::run<Kernel>(problem, items, scratch);
  }
};

}  // namespace botrys::detail
