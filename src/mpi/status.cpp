#include <botrys/mpi/status.hpp>

#include "mpi/communicator.hpp"
#include "mpi/shapes.hpp"

namespace botrys::detail::mpi {

Summary summarize(const char* call, const botrys::mpi::Shards& shards, const Array& info,
                  const std::function<Summary()>& own_summary) {
  const Communicator& comm = shards.communicator();
  comm.begin(call);
  const Array model = comm.from(first_holder(shards), info);
  Summary own;
  comm.together([&] {
    check_shape(Checks(call), info, shards.size(), model, first_holder(shards));
    own = own_summary();
  });
  const Index failed = comm.reduce(own.failed, MPI_SUM);
  if (failed == 0) return {};
  const int holder =
      static_cast<int>(comm.reduce(own.failed > 0 ? comm.rank() : comm.size(), MPI_MIN));
  return comm.from(holder, Summary{failed, shards.begin() * model.extent[1] + own.first, own.code});
}

}  // namespace botrys::detail::mpi
