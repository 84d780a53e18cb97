// Plain kernels over a chunk of work items, for the steps around a vendor's routine or another
// call.
//
// A header that several files include must pass functors here. nvcc ties a KOKKOS_LAMBDA to state
// in its own file, and the linker mixes the files' copies.
#pragma once

#include "backends/team/league.hpp"
#include "backends/team/patches.hpp"
#include "runtime/guest.hpp"

namespace botrys::detail::team {

template <class Exec>
using TeamOf = typename League<Exec>::Team;

template <class F>
struct WithoutMemory {
  F f;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* /*memory*/) const {
    f(team, item);
  }
};

/// In each kernel, m counts from 0 through the work items [first, first + count).
template <class Exec>
struct Steps {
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
