add_library(botrys_mpi
  balance.cpp communicator.cpp map.cpp memory.cpp message.cpp packing.cpp pipeline.cpp shapes.cpp
  shards.cpp status.cpp stream.cpp transfers.cpp)
target_link_libraries(botrys_mpi PUBLIC botrys MPI::MPI_CXX)
botrys_library(botrys_mpi mpi)
botrys_precompiles(botrys_mpi <Kokkos_Core.hpp>)
