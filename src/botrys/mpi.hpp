// Batches that are spread over MPI ranks. Pipeline botrys::mpi.
//
// Every call here is collective: all ranks make it, in the same order, with their own Shards. An
// error on one rank throws on all of them, and misuse throws std::invalid_argument.
#pragma once

#include <botrys/mpi/map.hpp>
#include <botrys/mpi/shards.hpp>
#include <botrys/mpi/status.hpp>
#include <botrys/mpi/stream.hpp>
#include <botrys/mpi/transfers.hpp>
