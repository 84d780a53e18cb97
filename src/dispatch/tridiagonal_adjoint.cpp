// tridiagonal_solve_adjoint is a solve with A^H, and then three diagonals of an outer product.
#include <botrys/algorithms/team_matrices.hpp>
#include <botrys/tridiagonal.hpp>

#include "dispatch/band.hpp"
#include "team/batch_sum.hpp"

namespace botrys::detail {

/// One diagonal of -B_bar X^H.
template <class T>
struct DiagonalGradient {
  Matrices<T> b_bar;
  Matrices<const T> x;
  Index n, columns, offset;
  bool periodic;

  KOKKOS_FUNCTION T operator()(Index /*position*/, Member member, Index i, Index /*column*/) const {
    const Index j = i + offset < 0 ? n - 1 : i + offset == n ? 0 : i + offset;
    T sum{};
    for (Index k = 0; (periodic || j == i + offset) && k < columns; ++k)
      sum = subtract_product(sum, b_bar[member](i, k), conjugate(x[member](j, k)));
    return sum;
  }
};

/// Fails the members whose gradients would not be finite, by way of their B_bar.
template <class T>
struct GuardGradients {
  Batch batch;
  Statuses info;
  DiagonalGradient<T> gradient;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
    const Member member = batch.at(position);
    if (!member) return;
    const auto is_unbounded = [&](Index i) {
      DiagonalGradient<T> each = gradient;
      bool finite = true;
      for (each.offset = -1; each.offset <= 1; ++each.offset)
        finite &= is_finite(each(position, member, i, 0));
      return !finite;
    };
    if (team.max(gradient.n, is_unbounded) == 0) return;
    const int verdict = all_finite(team, gradient.x[member], gradient.n, gradient.columns)
                            ? status::overflow
                            : status::not_finite;
    fill_with_nan(team, gradient.b_bar[member], gradient.n, gradient.columns);
    once(team, [&] {
      if (info.data != nullptr) report(info, member, merge_status(*info[member].data, verdict));
    });
  }
};

template <class T>
struct StoreGradient {
  Batch batch;
  Matrices<T> target;
  DiagonalGradient<T> gradient;

  KOKKOS_FUNCTION void operator()(Index position, Index i, Index /*column*/) const {
    if (const Member member = batch.at(position))
      target[member](i, 0) = gradient(position, member, i, 0);
  }
};

template <class Exec, class T>
struct TridiagonalAdjoint {
  const Exec& exec;
  Launch<Exec, BandSolveProblem<T>> solving;
  BandSolveProblem<T> solve;
  Matrices<const T> x;
  std::array<Matrices<T>, 3> targets;
  std::array<bool, 3> sums;

  team::BatchSum<T> sum_of(int diagonal, Arena& arena) const {
    return {solve.batch, targets[diagonal], sums[diagonal] ? solve.shape.n : 0, 1, arena};
  }

  std::size_t workspace_bytes() const {
    std::size_t bytes = solving.workspace_bytes();
    for (int d = 0; d < 3; ++d) {
      Arena arena;
      sum_of(d, arena);
      bytes = std::max(bytes, arena.used());
    }
    return bytes;
  }

  void run(const char* call, std::byte* workspace) const {
    solving.run(call, workspace);
    const std::string label = std::string(call) + "[gradients]";
    const team::Kernels<Exec> kernels{exec, label, 0, solve.batch.size()};
    DiagonalGradient<T> gradient{solve.x, x, solve.shape.n, solve.columns, 0, solve.a.periodic};
    kernels.teams(solve.shape.n / 64, GuardGradients<T>{solve.batch, solve.info, gradient});
    for (int d = 0; d < 3; ++d) {
      gradient.offset = d - 1;
      Arena arena(workspace);
      sums[d]
          ? team::accumulate(kernels, sum_of(d, arena), gradient)
          : kernels.entries(solve.shape.n, 1, StoreGradient<T>{solve.batch, targets[d], gradient});
    }
  }
};

template <class Exec>
void dispatch(const Exec& exec, TridiagonalAdjointArguments arguments, const Options& options) {
  BandArguments& solve = arguments.solve;
  Operand &x = arguments.x, &lower_bar = arguments.lower_bar,
          &diagonal_bar = arguments.diagonal_bar, &upper_bar = arguments.upper_bar;
  Call call(exec, solve.call, options);
  const BandShape shape = check_band(call, solve);
  call.shape(x, shape.n, solve.b.columns(), solve.b);
  for (const Operand* gradient : {&lower_bar, &diagonal_bar, &upper_bar})
    call.shape(*gradient, shape.n, 1, solve.diagonal);
  call.take({&solve.lower, &solve.diagonal, &solve.upper, &x, &solve.b},
            {{&solve.x},
             {&lower_bar, nullptr, true},
             {&diagonal_bar, nullptr, true},
             {&upper_bar, nullptr, true},
             {&solve.info}},
            &solve.x);
  const std::array<bool, 3> sums{call.is_sum(lower_bar, solve.x),
                                 call.is_sum(diagonal_bar, solve.x),
                                 call.is_sum(upper_bar, solve.x)};
  const Batch& batch = plan_band(call, solve, shape);
  call.run(solve.scalar, [&]<class T>(T /*type*/) {
    const BandSolveProblem<T> problem = solve_problem<T>(solve, batch, shape);
    return TridiagonalAdjoint<Exec, T>{exec,
                                       {exec, problem, call.path()},
                                       problem,
                                       x.as<const T>(),
                                       {lower_bar.as<T>(), diagonal_bar.as<T>(), upper_bar.as<T>()},
                                       sums};
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, TridiagonalAdjointArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail
