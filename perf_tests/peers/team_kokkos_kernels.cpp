// Kokkos Kernels' LU and solve for a team, which do not pivot.
#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Team_Impl.hpp>
#include <KokkosBatched_Trsv_Decl.hpp>
#include <KokkosBatched_Trsv_Team_Impl.hpp>

#include "../in_team.hpp"

namespace perf::batched {

using namespace KokkosBatched;

template <class Algorithm>
struct TeamSolve {
  template <class Member, class A, class B>
  KOKKOS_FUNCTION void operator()(const Member& member, const A& a, const B& b) const {
    TeamLU<Member, Algorithm>::invoke(member, a);
    member.team_barrier();
    TeamTrsv<Member, Uplo::Lower, Trans::NoTranspose, Diag::Unit, Algo::Trsv::Unblocked>::invoke(
        member, 1.0, a, b);
    member.team_barrier();
    TeamTrsv<Member, Uplo::Upper, Trans::NoTranspose, Diag::NonUnit, Algo::Trsv::Unblocked>::invoke(
        member, 1.0, a, b);
  }

  static std::size_t scratch(int /*n*/) { return 0; }
};

template <class Algorithm>
void offer_team_solve(const std::string& name) {
  offer<double>("team_solve", name + " rows",
                in_best_teams<Kokkos::LayoutRight, TeamSolve<Algorithm>>);
  offer<double>("team_solve", name + " columns",
                in_best_teams<Kokkos::LayoutLeft, TeamSolve<Algorithm>>);
}

const bool team_solves_offered = [] {
  offer_team_solve<Algo::LU::Unblocked>("Kokkos Kernels");
  offer_team_solve<Algo::LU::Blocked>("Kokkos Kernels blocked");
  return true;
}();

}  // namespace perf::batched
