// One verdict on a sharded batch, for all ranks.
#pragma once

#include <botrys/mpi/array.hpp>
#include <botrys/mpi/shards.hpp>
#include <botrys/status.hpp>

namespace botrys {

namespace detail::mpi {

Summary summarize(const char* call, const botrys::mpi::Shards& shards, const Array& info,
                  const std::function<Summary()>& own_summary);

template <class Exec, AnyView Info>
Summary summarize(const char* call, const botrys::mpi::Shards& shards, const Exec& exec,
                  const Info& info) {
  return summarize(call, shards, to_array("info", info),
                   [&] { return botrys::summarize(exec, info); });
}

}  // namespace detail::mpi

namespace mpi {

/// Waits for `exec` and counts the failures on all ranks. `first` is an index into the whole batch.
template <class Exec, detail::AnyView Info>
Summary summarize(const Shards& shards, const Exec& exec, const Info& info) {
  return detail::mpi::summarize("botrys::mpi::summarize", shards, exec, info);
}

/// Throws the same Failure on all ranks, or on none.
template <class Exec, detail::AnyView Info>
void throw_if_failed(const Shards& shards, const Exec& exec, const Info& info) {
  const Summary summary =
      detail::mpi::summarize("botrys::mpi::throw_if_failed", shards, exec, info);
  if (summary.failed > 0) throw Failure(summary);
}

}  // namespace mpi
}  // namespace botrys
