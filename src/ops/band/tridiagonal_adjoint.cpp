// tridiagonal_solve_adjoint is a solve with A^H, and then three diagonals of an outer product.
#include <botrys/detail/teams/matrices.hpp>
#include <botrys/tridiagonal.hpp>

#include "backends/backends.hpp"
#include "backends/team/batch_sum.hpp"
#include "ops/band/arguments.hpp"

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
    const int outcome = all_finite(team, gradient.x[member], gradient.n, gradient.columns)
                            ? status::overflow
                            : status::not_finite;
    fill_with_nan(team, gradient.b_bar[member], gradient.n, gradient.columns);
    once(team, [&] {
      if (info.data != nullptr) report(info, member, merge_status(*info[member].data, outcome));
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

/// Forms the three gradients, once `solve` has left B_bar in its X. Returns the bytes of workspace.
template <class Exec, class T>
std::size_t form_gradients(const Target<Exec>& target, const BandSolveProblem<T>& solve,
                           Matrices<const T> x, std::array<Matrices<T>, 3> gradients,
                           std::array<bool, 3> sums) {
  const int n = solve.shape.n;
  const std::string label = target.measuring() ? "" : target.for_step("gradients").label();
  const team::Steps<Exec> steps{target.exec, label, 0, solve.batch.size()};
  DiagonalGradient<T> gradient{solve.x, x, n, solve.columns, 0, solve.a.periodic};
  if (!target.measuring())
    steps.teams(n / 64, GuardGradients<T>{solve.batch, solve.info, gradient});

  std::size_t bytes = 0;
  for (int d = 0; d < 3; ++d) {
    Arena arena(target.workspace);
    const team::BatchSum<T> sum(solve.batch, gradients[d], sums[d] ? n : 0, 1, arena);
    bytes = std::max(bytes, arena.used());
    if (target.measuring()) continue;
    gradient.offset = d - 1;
    sums[d] ? team::accumulate(steps, sum, gradient)
            : steps.entries(n, 1, StoreGradient<T>{solve.batch, gradients[d], gradient});
  }
  return bytes;
}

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
  const Batch& batch = arrange_bands(call, solve, shape);
  call.run(
      solve.scalar, [&]<class T>(T /*type*/) { return solve_problem<T>(solve, batch, shape); },
      [&]<class T>(const Target<Exec>& target, const BandSolveProblem<T>& problem,
                   const auto& kernel) {
        const std::size_t bytes = launch(target, problem, kernel);
        return std::max(
            bytes,
            form_gradients(target, problem, x.as<const T>(),
                           {lower_bar.as<T>(), diagonal_bar.as<T>(), upper_bar.as<T>()}, sums));
      });
}

BOTRYS_INSTANTIATE_DISPATCH(TridiagonalAdjointArguments)

}  // namespace botrys::detail
