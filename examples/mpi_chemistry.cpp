// A flame front lies in the cells of one rank, and the others have no chemistry to do. mpi::map
// spreads the exponentials over all ranks. Each cell's matrix is the generator of a chain of
// reactions, so each column of its exponential must sum to 1.
#include <botrys/botrys.hpp>
#include <botrys/mpi.hpp>
#include <cstdio>
#include <string>

namespace {

namespace mpi = botrys::mpi;
using Matrices = Kokkos::View<double***>;

constexpr int species = 54;

Matrices rate_matrices(std::int64_t cells) {
  Matrices a("rates", cells, species, species);
  Kokkos::parallel_for(
      "rates", cells, KOKKOS_LAMBDA(std::int64_t cell) {
        for (int s = 0; s + 1 < species; ++s) {
          const double rate = 1 + static_cast<double>((cell + s) % 7);
          a(cell, s, s) = -rate;
          a(cell, s + 1, s) = rate;
        }
      });
  return a;
}

int cells_that_lose_mass(const Matrices& f) {
  int count = 0;
  Kokkos::parallel_reduce(
      "mass", f.extent(0),
      KOKKOS_LAMBDA(std::int64_t cell, int& bad) {
        double mass = 0;
        for (int s = 0; s < species; ++s) mass += f(cell, s, 0);
        if (!(mass > 1 - 1e-12 && mass < 1 + 1e-12)) ++bad;
      },
      count);
  return count;
}

int run(int rank, std::int64_t burning_cells) {
  const Kokkos::DefaultExecutionSpace exec;
  const auto shards = mpi::Shards::from_local(MPI_COMM_WORLD, rank == 0 ? burning_cells : 0);
  const Matrices a = rate_matrices(shards.size()), f("f", shards.size(), species, species);
  const Kokkos::View<int*> info("info", shards.size());

  const double start = MPI_Wtime();
  mpi::map(shards, exec, std::tuple(mpi::in(a), mpi::out(f), mpi::out(info)),
           [](const auto&... arguments) { botrys::expm(arguments...); });
  mpi::throw_if_failed(shards, exec, info);
  const double seconds = MPI_Wtime() - start;

  const int bad = cells_that_lose_mass(f);
  if (rank == 0) {
    std::printf("%lld cells on %d ranks in %.3f s; %d do not conserve mass\n",
                static_cast<long long>(shards.total()), shards.ranks(), seconds, bad);
  }
  return bad == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::string device = "--kokkos-device-id=" + std::to_string(mpi::pick_device(MPI_COMM_WORLD));
  char* flags[] = {argv[0], device.data(), nullptr};
  int count = 2;
  Kokkos::initialize(count, flags);
  const int result = run(rank, argc > 1 ? std::stoll(argv[1]) : 2000);
  Kokkos::finalize();
  MPI_Finalize();
  return result;
}
