// solve_adjoint is a solve with A^H, and then an outer product or a sum of them. A is read once.
// Where B_bar is a sum too, its terms have no place of their own, and go through the workspace.
#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_matrices.hpp>
#include <botrys/core/status_codes.hpp>
#include <botrys/solve_adjoint.hpp>

#include "dispatch/call.hpp"
#include "team/batch_sum.hpp"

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
      return largest_size(Solo{}, n, columns,
                          [&](Index i, Index k) { return largest_part(matrix(i, k)); });
    };
    const RealOf<T> in_x = largest(x[member]), in_b_bar = largest(b_bar(position, member));
    if (!is_finite(in_x)) return status::not_finite;
    if (!is_finite(in_b_bar) || is_finite(in_x * in_b_bar * 4 * static_cast<RealOf<T>>(columns)))
      return status::success;
    const auto overflows = [&](Index i, Index j) {
      return !is_finite((*this)(position, member, i, j));
    };
    return Solo{}.max(n, n, overflows) == 0 ? status::success : status::overflow;
  }
};

template <class Exec, class T>
struct SolveAdjoint {
  const Exec& exec;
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
    const bool copies_a = sums_b && whole.batch.span != whole.batch.size();
    const std::size_t bytes = sizeof(T) * n * (columns + (copies_a ? n : 0)) + sizeof(int);
    const Index chunk =
        sums_b ? team::chunk_size(whole.batch.size(), bytes, tuning::staging_budget(is_gpu<Exec>))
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

  auto solving(const Layout& layout, Index count) const {
    SolveProblem<T> solve = layout.solve;
    if (sums_b)
      solve.batch = {1,
                     count,
                     {},
                     layout.copies_a ? 1 : larger<Index>(count, 1),
                     smaller(whole.batch.copies, larger<Index>(count, 1))};
    return Launch(exec, solve, path);
  }

  auto multiplying() const {
    Batch members = whole.batch;
    members.span = members.copies = 1;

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
    return Launch(exec, product, product_path<Exec>(path, larger<Index>(whole.n, whole.columns)));
  }

  std::size_t workspace_bytes() const {
    Arena arena;
    const Layout layout = lay_out(arena);
    // A short last chunk may go to another kernel.
    return arena.used() +
           std::max({solving(layout, layout.chunk).workspace_bytes(),
                     solving(layout, whole.batch.size() % layout.chunk).workspace_bytes(),
                     sums_a || sums_b ? 0 : multiplying().workspace_bytes()});
  }

  void run(const char* call, std::byte* workspace) const {
    Arena arena(workspace);
    const Layout layout = lay_out(arena);
    const std::string label = std::string(call) + "[gradients]";
    const Index size = whole.batch.size();
    for (Index first = 0; first == 0 || first < size; first += layout.chunk) {  // an empty sum is 0
      const team::Kernels<Exec> kernels{exec, label, first, smaller(layout.chunk, size - first)};
      const Gradients<T> gradients{layout.solve.x, x, whole.n, whole.columns, sums_b ? first : -1};
      if (sums_b) gather(kernels, whole, layout.solve, layout.copies_a);
      solving(layout, kernels.count).run(call, workspace + arena.used());
      guard(kernels, whole, gradients, layout.solve.info);
      if (sums_b) sum_b_bar(kernels, layout.b_sum, gradients);
      if (sums_a) {
        team::accumulate(kernels, layout.a_sum, gradients);
      } else if (sums_b) {
        store_a_bar(kernels, whole.batch, gradients, a_bar);
      } else {
        multiplying().run(call, workspace + arena.used());
      }
    }
  }

  static void gather(const team::Kernels<Exec>& kernels, SolveProblem<T> from, SolveProblem<T> to,
                     bool copies_a) {
    const Index first = kernels.first;
    kernels.entries(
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
  static void guard(const team::Kernels<Exec>& kernels, SolveProblem<T> whole,
                    Gradients<T> gradients, Statuses solved) {
    const Index first = kernels.first;
    for_each_index(
        kernels.label, kernels.exec, kernels.count, KOKKOS_LAMBDA(Index m) {
          const Member member = whole.batch.at(first + m);
          if (!member) return;
          const int forecast = gradients.forecast(first + m, member);
          if (forecast != status::success)
            fill_with_nan(Solo{}, gradients.b_bar(first + m, member), whole.n, whole.columns);
          if (whole.info.data == nullptr) return;
          report(whole.info, member,
                 merge_status(*solved[gradients.first < 0 ? member : Member{0, m}].data, forecast));
        });
  }

  static void sum_b_bar(const team::Kernels<Exec>& kernels, const team::BatchSum<T>& sum,
                        Gradients<T> gradients) {
    team::accumulate(
        kernels, sum, KOKKOS_LAMBDA(Index position, Member member, Index i, Index j)->T {
          return gradients.b_bar(position, member)(i, j);
        });
  }

  static void store_a_bar(const team::Kernels<Exec>& kernels, Batch batch, Gradients<T> gradients,
                          Matrices<T> a_bar) {
    const Index first = kernels.first;
    kernels.entries(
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
  call.choose_path({n, std::min<Index>(columns, 1)}, tuning::solve);
  const Batch& batch = call.arrange({&a}, least_turns(n, columns));
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const SolveProblem<T> solve{batch,
                                {a.as<const T>(), {}, true},
                                x_bar.as<const T>(),
                                b_bar.as<T>(),
                                info.as<int>(),
                                columns,
                                n};
    return SolveAdjoint<Exec, T>{exec,          call.path(), solve, x.as<const T>(),
                                 a_bar.as<T>(), sums_a,      sums_b};
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, SolveAdjointArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail
