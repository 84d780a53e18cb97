// solve_adjoint is a solve with A^H, and then an outer product or a sum of them. A is read once.
// Where B_bar is a sum too, its terms have no place of their own, and go through the workspace.
#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/teams/matrices.hpp>
#include <botrys/detail/teams/serial_team.hpp>
#include <botrys/solve_adjoint.hpp>

#include "backends/backends.hpp"
#include "backends/team/batch_sum.hpp"
#include "ops/gemm/problem.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail {

/// Each member's B_bar and X, and what follows from them.
template <class T>
struct Gradients {
  Matrices<T> b_bars;
  Matrices<const T> x;
  Index n, columns;
  Index first;  ///< The position of the first in the workspace, or -1 if they are the caller's.

  KOKKOS_FUNCTION Matrix<T> b_bar(Index position, Member member) const {
    return b_bars[first < 0 ? member : Member{0, position - first}];
  }

  /// An entry of A_bar.
  KOKKOS_FUNCTION T operator()(Index position, Member member, Index i, Index j) const {
    T sum{};
    for (Index k = 0; k < columns; ++k)
      sum = subtract_product(sum, b_bar(position, member)(i, k), conjugate(x[member](j, k)));
    return sum;
  }

  /// The status that A_bar will have. It is formed here only if it is near to overflowing.
  KOKKOS_FUNCTION int forecast(Index position, Member member) const {
    const auto largest = [&](auto matrix) {
      return largest_size(SerialTeam{}, n, columns,
                          [&](Index i, Index k) { return largest_part(matrix(i, k)); });
    };
    const RealOf<T> in_x = largest(x[member]), in_b_bar = largest(b_bar(position, member));
    if (!is_finite(in_x)) return status::not_finite;
    if (!is_finite(in_b_bar) || is_finite(in_x * in_b_bar * 4 * static_cast<RealOf<T>>(columns)))
      return status::success;
    const auto overflows = [&](Index i, Index j) {
      return !is_finite((*this)(position, member, i, j));
    };
    return SerialTeam{}.max(n, n, overflows) == 0 ? status::success : status::overflow;
  }
};

template <class Exec, class T>
struct SolveAdjoint {
  Target<Exec> target;
  Path path;
  SolveProblem<T> whole;  ///< B_bar = A^-H X_bar.
  Matrices<const T> x;
  Matrices<T> a_bar;
  bool sums_a, sums_b;

  /// The solve of one chunk of positions, and the rest of the workspace.
  struct Layout {
    Index chunk;
    SolveProblem<T> solve;
    bool copies_a;
    team::BatchSum<T> a_sum, b_sum;
  };

  Layout lay_out(Arena& arena) const {
    const Index n = whole.n, columns = whole.columns;
    const bool copies_a = sums_b && whole.batch.per_matrix != whole.batch.size();
    const std::size_t bytes = sizeof(T) * n * (columns + (copies_a ? n : 0)) + sizeof(int);
    const Index chunk = sums_b ? tuning::chunk_size(whole.batch.size(), bytes,
                                                    tuning::summing_budget(is_gpu<Exec>, bytes))
                               : larger<Index>(1, whole.batch.size());
    SolveProblem<T> solve = whole;
    if (sums_b) {
      if (copies_a) solve.a.stored = {arena.take<T>(chunk * n * n), 0, n * n, 1, n};
      solve.x = {arena.take<T>(chunk * n * columns), 0, n * columns, 1, n};
      solve.b = solve.x.read_only();
      solve.info = {arena.take<int>(chunk), 0, 1};
    }
    return {chunk,
            solve,
            copies_a,
            {whole.batch, a_bar, sums_a ? n : 0, n, arena},
            {whole.batch, whole.x, sums_b ? n : 0, columns, arena}};
  }

  std::size_t solve(const Layout& layout, const Target<Exec>& rest, Index count) const {
    SolveProblem<T> part = layout.solve;
    if (sums_b)
      part.batch = {1,
                    count,
                    {},
                    layout.copies_a ? 1 : larger<Index>(count, 1),
                    smaller(whole.batch.items_per_matrix, larger<Index>(count, 1))};
    return launch(rest, part, path);
  }

  std::size_t multiply(const Target<Exec>& rest) const {
    Batch members = whole.batch;
    members.per_matrix = members.items_per_matrix = 1;

    const GemmProblem<T> product{members,
                                 whole.x.read_only(),
                                 x.transposed(),
                                 a_bar,
                                 whole.n,
                                 whole.n,
                                 whole.columns,
                                 from_real<T>(-1),
                                 T{},
                                 false,
                                 true,
                                 false};
    return launch(rest, product, path);
  }

  std::size_t run() const {
    Arena arena(target.workspace);
    const Layout layout = lay_out(arena);
    const Target<Exec> rest = target.beyond(arena.used());
    const Index size = whole.batch.size();
    if (target.measuring()) {  // a short last chunk may go to another kernel
      return arena.used() +
             std::max({solve(layout, rest, layout.chunk), solve(layout, rest, size % layout.chunk),
                       sums_a || sums_b ? 0 : multiply(rest)});
    }

    const std::string label = target.for_step("gradients").label();
    for (Index first = 0; first == 0 || first < size; first += layout.chunk) {  // an empty sum is 0
      const team::Steps<Exec> steps{target.exec, label, first, smaller(layout.chunk, size - first)};
      const Gradients<T> gradients{layout.solve.x, x, whole.n, whole.columns, sums_b ? first : -1};
      if (sums_b) gather(steps, whole, layout.solve, layout.copies_a);
      solve(layout, rest, steps.count);
      guard(steps, whole, gradients, layout.solve.info);
      if (sums_b) sum_b_bar(steps, layout.b_sum, gradients);
      if (sums_a) {
        team::accumulate(steps, layout.a_sum, gradients);
      } else if (sums_b) {
        store_a_bar(steps, whole.batch, gradients, a_bar);
      } else {
        multiply(rest);
      }
    }
    return 0;
  }

  static void gather(const team::Steps<Exec>& steps, SolveProblem<T> from, SolveProblem<T> to,
                     bool copies_a) {
    const Index first = steps.first;
    steps.entries(
        from.n, from.columns + (copies_a ? from.n : 0), KOKKOS_LAMBDA(Index m, Index i, Index j) {
          const Member member = from.batch.at(first + m), source = member ? member : Member{0, 0};
          if (j < from.columns) {
            to.x[{0, m}](i, j) = from.b[source](i, j);
          } else {
            const_cast<T&>(to.a.stored[{0, m}](i, j - from.columns)) =
                from.a.stored[source](i, j - from.columns);
          }
        });
  }

  /// Fails the members whose A_bar would not be finite, by way of their B_bar.
  static void guard(const team::Steps<Exec>& steps, SolveProblem<T> whole, Gradients<T> gradients,
                    Statuses solved) {
    const Index first = steps.first;
    for_each_index(
        steps.label, steps.exec, steps.count, KOKKOS_LAMBDA(Index m) {
          const Member member = whole.batch.at(first + m);
          if (!member) return;
          const int forecast = gradients.forecast(first + m, member);
          if (forecast != status::success)
            fill_with_nan(SerialTeam{}, gradients.b_bar(first + m, member), whole.n, whole.columns);
          if (whole.info.data == nullptr) return;
          report(whole.info, member,
                 merge_status(*solved[gradients.first < 0 ? member : Member{0, m}].data, forecast));
        });
  }

  static void sum_b_bar(const team::Steps<Exec>& steps, const team::BatchSum<T>& sum,
                        Gradients<T> gradients) {
    team::accumulate(
        steps, sum, KOKKOS_LAMBDA(Index position, Member member, Index i, Index j)->T {
          return gradients.b_bar(position, member)(i, j);
        });
  }

  static void store_a_bar(const team::Steps<Exec>& steps, Batch batch, Gradients<T> gradients,
                          Matrices<T> a_bar) {
    const Index first = steps.first;
    steps.entries(
        gradients.n, gradients.n, KOKKOS_LAMBDA(Index m, Index i, Index j) {
          if (const Member member = batch.at(first + m))
            a_bar[member](i, j) = gradients(first + m, member, i, j);
        });
  }
};

template <class Exec>
void dispatch(const Exec& exec, SolveAdjointArguments arguments, const Options& options) {
  Operand &a = arguments.a, &x = arguments.x, &x_bar = arguments.x_bar;
  Operand &a_bar = arguments.a_bar, &b_bar = arguments.b_bar, &info = arguments.info;
  Call call(exec, "botrys::solve_adjoint", options);
  const int n = call.square(a);
  const Index columns = x.columns();
  for (const Operand* side : {&x, &x_bar, &b_bar}) call.shape(*side, n, columns, a);
  call.shape(a_bar, n, n, a);
  call.take({&a, &x, &x_bar}, {{&b_bar, nullptr, true}, {&a_bar, nullptr, true}, {&info}}, &x);

  const bool sums_a = call.is_sum(a_bar, x), sums_b = call.is_sum(b_bar, x);
  a.transpose();
  const Batch& batch = call.arrange({&a}, least_sharers(n, columns));
  call.run(
      arguments.scalar,
      [&]<class T>(T /*type*/) {
        return SolveProblem<T>{batch,
                               {a.as<const T>(), {}, true},
                               x_bar.as<const T>(),
                               b_bar.as<T>(),
                               info.as<int>(),
                               columns,
                               n};
      },
      [&]<class T>(const Target<Exec>& target, const SolveProblem<T>& solve, const auto& kernel) {
        return SolveAdjoint<Exec, T>{target,        kernel.path, solve, x.as<const T>(),
                                     a_bar.as<T>(), sums_a,      sums_b}
            .run();
      });
}

BOTRYS_INSTANTIATE_DISPATCH(SolveAdjointArguments)

}  // namespace botrys::detail
