// rcond inverts scaled copies, a chunk at a time, on whichever path suits their size.
#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/teams/scaling.hpp>
#include <botrys/rcond.hpp>

#include "backends/backends.hpp"
#include "backends/team/steps.hpp"
#include "ops/solve/problem.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail {

/// The norms are near 1 or above, so squares that underflow do not matter.
template <class T>
BOTRYS_INLINE RealOf<T> quick_modulus(T x) {
  if constexpr (is_complex<T>) {
    const RealOf<T> squares = x.re * x.re + x.im * x.im;
    if (squares <= Format<RealOf<T>>::largest) return std::sqrt(squares);
  }
  return modulus(x);
}

template <class Team, class T>
BOTRYS_INLINE RealOf<T> largest_column_sum(const Team& team, Matrix<T> a, Index n) {
  return largest_size(team, n, [&](Index j) {
    RealOf<T> sum = 0;
    for (Index i = 0; i < n; ++i) sum += quick_modulus(a(i, j));
    return sum;
  });
}

template <class Exec, class T>
struct Rcond {
  using Real = RealOf<T>;

  /// `whole` has the matrices to be inverted.
  static std::size_t run(const Target<Exec>& target, const SolveProblem<T>& whole,
                         Matrices<Real> result, Path path) {
    const int n = whole.n;
    const Index items = whole.batch.items(), chunk = chunk_size(target.exec, items, n);
    Arena arena(target.workspace);
    const Matrices<T> copies{arena.take<T>(chunk * n * n), 0, Index{n} * n, 1, n};
    Real* norms = arena.take<Real>(chunk);
    const auto invert = [&](Index count) {
      SolveProblem<T> problem{{1, count}, {copies.read_only()}, {}, copies, {}, n, n};
      problem.inverts = true;
      return launch(target.beyond(arena.used()), problem, path);
    };
    // A short last chunk may go to another kernel.
    if (target.measuring()) return arena.used() + std::max(invert(chunk), invert(items % chunk));

    const std::string label = target.for_step("norms").label();
    for (Index first = 0; first < items; first += chunk) {
      const team::Steps<Exec> steps{target.exec, label, first, smaller(chunk, items - first)};
      copy(steps, whole.batch, whole.a.stored, n, copies, norms);
      invert(steps.count);
      finalize(steps, whole.batch, result, n, copies, norms);
    }
    return 0;
  }

  static Index chunk_size(const Exec& exec, Index items, int n) {
    const std::size_t bytes = sizeof(T) * (n + 1) * n;
    const std::size_t wanted = tuning::cpu_staged_items(bytes) * bytes * exec.concurrency();
    const std::size_t most =
        tuning::room_for_copies(tuning::staging_budget(true), host_threads(exec), bytes);
    return tuning::chunk_size(items, bytes, is_gpu<Exec> ? most : std::min(wanted, most));
  }

  static void copy(const team::Steps<Exec>& steps, Batch batch, Matrices<const T> a, int n,
                   Matrices<T> copies, Real* norms) {
    const Index first = steps.first;
    steps.teams(
        n / 2, KOKKOS_LAMBDA(const team::TeamOf<Exec>& team, Index m) {
          // Transposed, to go down the columns of the copy.
          scale_to_one(team, a[batch.source(first + m)].transposed(), copies[{0, m}].transposed(),
                       n, n);
          const Real norm = largest_column_sum(team, copies[{0, m}], n);
          once(team, [&] { norms[m] = norm; });
        });
  }

  static void finalize(const team::Steps<Exec>& steps, Batch batch, Matrices<Real> result, int n,
                       Matrices<T> inverses, const Real* norms) {
    const Index first = steps.first;
    steps.teams(
        n / 2, KOKKOS_LAMBDA(const team::TeamOf<Exec>& team, Index m) {
          const Real inverse_norm = largest_column_sum(team, inverses[{0, m}], n);
          const Real value = n == 0                     ? 1
                             : !is_finite(norms[m])     ? NAN
                             : !is_finite(inverse_norm) ? 0
                                                        : 1 / inverse_norm / norms[m];
          once(team, [&] {
            for_each_member(batch, first + m, [&](Member member) { *result[member].data = value; });
          });
        });
  }
};

template <class Exec>
void dispatch(const Exec& exec, RcondArguments arguments, const Options& options) {
  Operand &a = arguments.a, &result = arguments.rcond;
  Call call(exec, "botrys::rcond", options);
  const int n = call.square(a);
  call.take({&a}, {{&result}});
  const Batch& batch = call.arrange({&a}, tuning::copies_per_item);
  call.run(
      arguments.scalar,
      [&]<class T>(T /*type*/) {
        return SolveProblem<T>{.batch = batch,
                               .a = {a.as<const T>()},
                               .b = {},
                               .x = {},
                               .info = {},
                               .columns = n,
                               .n = n,
                               .inverts = true};
      },
      [&]<class T>(const Target<Exec>& target, const SolveProblem<T>& whole, const auto& kernel) {
        return Rcond<Exec, T>::run(target, whole, result.as<RealOf<T>>(), kernel.path);
      });
}

BOTRYS_INSTANTIATE_DISPATCH(RcondArguments)

}  // namespace botrys::detail
