add_library(botrys_mpi
  balance.cpp communicator.cpp link.cpp map.cpp memory.cpp packing.cpp parcel.cpp shapes.cpp
  shards.cpp status.cpp stream.cpp transfers.cpp)
target_link_libraries(botrys_mpi PUBLIC botrys MPI::MPI_CXX)
botrys_library(botrys_mpi mpi)
