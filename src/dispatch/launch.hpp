// Runs one problem: the kernels of its path, and then the second look at whatever they doubt.
#pragma once

#include <cstring>

#include "dispatch/first_look.hpp"

namespace botrys::detail {

/// Throws std::runtime_error if this CPU cannot run the code that was compiled for BOTRYS_CPU_ARCH.
void require_cpu_instructions();

template <class Problem>
concept CanBeDoubted = requires(Problem problem) {
  problem.doubts;
};

/// One second look serves the whole exponential family.
template <class Problem>
Doubtful<Problem> doubtful_of(const Problem& problem) {
  return {problem};
}

template <class T, Function Kind>
Doubtful<FunctionOperands<T>> doubtful_of(const FunctionProblem<T, Kind>& problem) {
  return {problem};
}

/// How many results of a member can be in doubt.
template <class Problem>
Index results_of(const Problem& problem) {
  if constexpr (requires { problem.columns; }) return larger<Index>(1, problem.columns);
  return 1;
}

/// Both looks, at members whose doubts fit in the workspace together. They follow one another, so
/// they share the rest of it.
template <class Exec, class Problem, class First>
class BothLooks {
 public:
  BothLooks(const Exec& exec, const Problem& problem, Path path)
      : exec_(exec), first_(exec, problem, path), second_(doubtful_of(problem)) {
    if (problem.batch.size() == 0) return;
    const Index words = Doubts::words_for(problem.batch.size() * results_of(problem));
    doubt_bytes_ = round_up(words * sizeof(Doubts::Word), Arena::alignment);
    if constexpr (is_gpu<Exec>) {
      second_bytes_ = gpu::look_again(exec, nullptr, second_, nullptr);
    } else {
      require_cpu_instructions();
      threads_ = HostThreads(exec.concurrency(), second_);
      second_bytes_ = threads_.workspace_bytes();
    }
  }

  std::size_t workspace_bytes() const {
    return doubt_room() + std::max(first_.workspace_bytes(), second_bytes_);
  }

  void run(const char* call, std::byte* workspace) {
    if (doubt_bytes_ == 0) return;
    const Doubts doubts{reinterpret_cast<Doubts::Word*>(workspace), results_of(second_.problem)};
    first_.record_in(second_.problem.doubts = doubts);
    const auto label = [&] { return std::string(call) + "[second look]"; };
    if constexpr (is_gpu<Exec>) {
      const std::string text = label();
      gpu::clear(exec_, text, workspace, doubt_bytes_);
      first_.run(call, workspace + doubt_room());
      gpu::look_again(exec_, &text, second_, workspace + doubt_room());
    } else {
      std::memset(workspace, 0, doubt_bytes_);
      first_.run(call, workspace + doubt_room());
      if (doubts.any()) threads_.run(exec_, label, second_, workspace + doubt_room());
    }
  }

 private:
  /// All large batches take the same, so that the workspace need not grow again.
  std::size_t doubt_room() const {
    return doubt_bytes_ <= tuning::few_doubts / 8
               ? doubt_bytes_
               : larger<std::size_t>(doubt_bytes_, tuning::most_doubts / 8 + Arena::alignment);
  }

  const Exec& exec_;
  First first_;
  decltype(doubtful_of(std::declval<Problem>())) second_;
  HostThreads threads_;
  std::size_t doubt_bytes_ = 0, second_bytes_ = 0;
};

/// A problem on any path. `First` is a FirstLook, or behaves as one.
template <class Exec, class Problem, class First = FirstLook<Exec, Problem>>
class Launch {
  using Part = std::conditional_t<CanBeDoubted<Problem>, BothLooks<Exec, Problem, First>, First>;

 public:
  Launch(const Exec& exec, const Problem& problem, Path path)
      : exec_(exec), problem_(problem), path_(path) {
    if (problem.batch.size() <= members_at_once()) whole_.emplace(exec, problem, path);
  }

  std::size_t workspace_bytes() const {
    std::size_t bytes = 0;
    for_each_part([&](const Part& part) { bytes = std::max(bytes, part.workspace_bytes()); });
    return bytes;
  }

  void run(const char* call, std::byte* workspace) const {
    for_each_part([&](Part& part) { part.run(call, workspace); });
  }

 private:
  Index members_at_once() const {
    if constexpr (std::is_same_v<Part, First>) return problem_.batch.size();
    return larger<Index>(1, tuning::most_doubts / results_of(problem_));
  }

  template <class F>
  void for_each_part(F f) const {
    if (whole_) return f(*whole_);
    Problem some = problem_;
    for (Index first = 0; first < problem_.batch.size(); first += some.batch.size()) {
      some.batch = problem_.batch.part(first, members_at_once());
      Part part(exec_, some, path_);
      f(part);
    }
  }

  const Exec& exec_;
  Problem problem_;
  Path path_;
  mutable std::optional<Part> whole_;
};

}  // namespace botrys::detail
