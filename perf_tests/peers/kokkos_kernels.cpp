// A block-tridiagonal solver composed from Kokkos Kernels' batched routines, which do not pivot.
#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Serial_Impl.hpp>
#include <KokkosBatched_Gemm_Team_Impl.hpp>
#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Serial_Impl.hpp>
#include <KokkosBatched_LU_Team_Impl.hpp>
#include <KokkosBatched_Trsm_Decl.hpp>
#include <KokkosBatched_Trsm_Serial_Impl.hpp>
#include <KokkosBatched_Trsm_Team_Impl.hpp>

#include "peers.hpp"

namespace perf::batched {

using namespace KokkosBatched;
using Team = Kokkos::TeamPolicy<>::member_type;

template <class Layout, class How, class Algorithm>
struct BlockSolver {
  using Blocks = Kokkos::View<double****, Layout, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  Blocks lower, diagonal, upper, b, x;
  bool factors;

  static KOKKOS_FUNCTION auto block(const Blocks& blocks, int m, int k) {
    return Kokkos::subview(blocks, m, k, Kokkos::ALL, Kokkos::ALL);
  }

  template <class Member, class A, class B>
  static KOKKOS_FUNCTION void subtract(const Member& team, const A& a, const B& known, const B& c) {
    Gemm<Member, Trans::NoTranspose, Trans::NoTranspose, How, Algorithm>::invoke(team, -1.0, a,
                                                                                 known, 1.0, c);
    team.team_barrier();
  }

  template <class Member, class A, class B>
  static KOKKOS_FUNCTION void divide(const Member& team, const A& lu, const B& y) {
    Trsm<Member, Side::Left, Uplo::Lower, Trans::NoTranspose, Diag::Unit, How, Algorithm>::invoke(
        team, 1.0, lu, y);
    team.team_barrier();
    Trsm<Member, Side::Left, Uplo::Upper, Trans::NoTranspose, Diag::NonUnit, How,
         Algorithm>::invoke(team, 1.0, lu, y);
    team.team_barrier();
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if constexpr (std::is_same_v<How, Mode::Team>) {
      run(team, team.league_rank());
    } else {
      const int m = team.league_rank() * team.team_size() + team.team_rank();
      if (m < x.extent_int(0)) run(Alone{team}, m);
    }
  }

  struct Alone : Team {
    KOKKOS_FUNCTION void team_barrier() const {}
  };

  template <class Member>
  KOKKOS_FUNCTION void run(const Member& team, int m) const {
    const Blocks& right = factors ? upper : x;
    for (int k = 0; k < block_rows; ++k) {
      for (int i = 0; !factors && i < x.extent_int(2); ++i) x(m, k, i, 0) = b(m, k, i, 0);
      team.team_barrier();
      if (k > 0)
        subtract(team, block(lower, m, k), block(right, m, k - 1),
                 block(factors ? diagonal : x, m, k));
      if (factors) LU<Member, How, Algorithm>::invoke(team, block(diagonal, m, k));
      team.team_barrier();
      divide(team, block(diagonal, m, k), block(right, m, k));
    }
    for (int k = block_rows - 2; !factors && k >= 0; --k)
      subtract(team, block(upper, m, k), block(x, m, k + 1), block(x, m, k));
  }
};

template <class Layout, class How, class Algorithm>
void offer_solver(const std::string& name, int team_size) {
  offer<double>("block_tridiagonal", "Kokkos Kernels " + name, [=](Buffers d) -> Run {
    return [=] {
      using Solver = BlockSolver<Layout, How, Algorithm>;
      const auto blocks = [&](void* data, Index which, int columns) {
        return typename Solver::Blocks(
            static_cast<double*>(data) + which * d.count * block_rows * d.n * columns, d.count,
            block_rows, d.n, columns);
      };
      const int teams = static_cast<int>(
          std::is_same_v<How, Mode::Team> ? d.count : (d.count + team_size - 1) / team_size);
      for (int i = 0; i <= solves; ++i) {
        Kokkos::parallel_for("peer", Kokkos::TeamPolicy<>(teams, team_size),
                             Solver{blocks(d.a, 0, d.n), blocks(d.a, 1, d.n), blocks(d.a, 2, d.n),
                                    blocks(d.b, 0, 1), blocks(d.other, 0, 1), i == 0});
      }
    };
  });
}

const bool offered = [] {
  if constexpr (std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>) {
    offer_solver<Kokkos::LayoutRight, Mode::Serial, Algo::Level3::Unblocked>("serial", 1);
    offer_solver<Kokkos::LayoutRight, Mode::Serial, Algo::Level3::Blocked>("blocked", 1);
  } else {
    offer_solver<Kokkos::LayoutLeft, Mode::Serial, Algo::Level3::Unblocked>("serial left", 64);
    offer_solver<Kokkos::LayoutRight, Mode::Team, Algo::Level3::Unblocked>("team", 32);
  }
  return true;
}();

}  // namespace perf::batched
