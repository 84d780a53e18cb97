#include "ranks.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const std::string device =
      "--kokkos-device-id=" + std::to_string(botrys::mpi::pick_device(MPI_COMM_WORLD));
  std::vector<char*> flags{argv[0], const_cast<char*>(device.c_str()), nullptr};
  int count = 2;
  Kokkos::initialize(count, flags.data());
  int failed = RUN_ALL_TESTS();
  const botrys::mpi::Shards outlives_both(MPI_COMM_WORLD, 1);
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return failed;
}
