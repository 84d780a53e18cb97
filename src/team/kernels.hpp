// Plain kernels over a chunk of jobs, for the steps around a vendor's routine or another call.
//
// A header that several files include must pass functors here. nvcc ties a KOKKOS_LAMBDA to state
// in its own file, and the linker mixes the files' copies.
#pragma once

#include "runtime/guest.hpp"
#include "team/league.hpp"
#include "team/patches.hpp"

namespace botrys::detail::team {

template <class Exec>
using TeamOf = typename League<Exec>::Team;

/// How many of `count` things fit in the budget; at least one.
inline Index chunk_size(Index count, std::size_t bytes_each, std::size_t budget) {
  return larger<Index>(
      1, smaller(count, static_cast<Index>(budget / larger<std::size_t>(bytes_each, 1))));
}

template <class F>
struct WithoutMemory {
  F f;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* /*memory*/) const {
    f(team, job);
  }
};

template <class T>
struct Clear {
  T* values;

  KOKKOS_FUNCTION void operator()(Index i) const { values[i] = 0; }
};

/// In each kernel, m counts from 0 through the jobs [first, first + count).
template <class Exec>
struct Kernels {
  const Exec& exec;
  const std::string& label;
  Index first, count;
  bool interleaved = false;  ///< Whether the caller's matrices are.

  /// Calls f(m, i, j) for each entry of a rectangle.
  template <class F>
  void entries(Index rows, Index columns, F f) const {
    patches(rows, columns, EachEntry<F>{f});
  }

  /// transfer_of(m) returns a Transfer.
  template <class F>
  void copy(Index rows, Index columns, Shape shape, F transfer_of) const {
    patches(rows, columns, CopyPatch<F, is_gpu<Exec>>{transfer_of, shape});
  }

  template <class F>
  void patches(Index rows, Index columns, F f) const {
    const EachPatch<F, is_gpu<Exec>> each{f, rows, columns, count, interleaved};
    for_each_index(label, exec, each.all_threads(), each);
  }

  /// Calls f(team, m), with teams that suit matrices of size n.
  template <class F>
  void teams(Index n, F f) const {
    League(exec, count, n, 0).run(label, nullptr, WithoutMemory<F>{f});
  }

  void clear(int* values, Index size) const {
    for_each_index(label, exec, size, Clear<int>{values}, tuning::cpu_work_per_thread);
  }

  /// Waits for the instance.
  int read(const int* value) const {
    if (gpu::is_capturing(exec))
      throw std::runtime_error(label + " must wait, so only Path::own can be captured");
    return read_element(exec, value);
  }
};

}  // namespace botrys::detail::team
