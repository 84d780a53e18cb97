// As given.hpp, for the page on MPI.
#pragma once

#include <botrys/mpi.hpp>

namespace manual::in_mpi {

namespace mpi = botrys::mpi;
extern mpi::Shards shards;

}  // namespace manual::in_mpi
