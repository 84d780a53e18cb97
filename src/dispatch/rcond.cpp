// rcond inverts scaled copies, a chunk at a time, on whichever path suits their size.
#include <botrys/algorithms/scaling.hpp>
#include <botrys/core/arena.hpp>
#include <botrys/rcond.hpp>

#include "dispatch/call.hpp"
#include "team/kernels.hpp"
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

  const Exec& exec;
  Path path;
  Batch batch;
  Matrices<const T> a;
  Matrices<Real> result;
  int n;

  Index chunk() const {
    const std::size_t bytes = sizeof(T) * (n + 1) * n;
    const std::size_t wanted = tuning::cpu_staged_jobs(bytes) * bytes * exec.concurrency();
    const std::size_t most =
        tuning::room_for_copies(tuning::staging_budget(true), host_threads(exec), bytes);
    return team::chunk_size(batch.jobs(), bytes, is_gpu<Exec> ? most : std::min(wanted, most));
  }

  auto inversion(Matrices<T> copies, Index count) const {
    SolveProblem<T> problem{{1, count}, {copies.read_only()}, {}, copies, {}, n, n};
    problem.inverts = true;
    return Launch(exec, problem, path);
  }

  std::pair<Matrices<T>, Real*> lay_out(Arena& arena) const {
    return {{arena.take<T>(chunk() * n * n), 0, Index{n} * n, 1, n}, arena.take<Real>(chunk())};
  }

  std::size_t workspace_bytes() const {
    Arena arena;
    const Matrices<T> copies = lay_out(arena).first;
    return arena.used() + inversion(copies, chunk()).workspace_bytes();
  }

  void run(const char* call, std::byte* workspace) const {
    Arena arena(workspace);
    const auto [copies, norms] = lay_out(arena);
    const std::string label = std::string(call) + "[norms]";
    for (Index first = 0; first < batch.jobs(); first += chunk()) {
      const team::Kernels<Exec> kernels{exec, label, first, smaller(chunk(), batch.jobs() - first)};
      copy(kernels, batch, a, n, copies, norms);
      inversion(copies, kernels.count).run(call, workspace + arena.used());
      conclude(kernels, batch, result, n, copies, norms);
    }
  }

  static void copy(const team::Kernels<Exec>& kernels, Batch batch, Matrices<const T> a, int n,
                   Matrices<T> copies, Real* norms) {
    const Index first = kernels.first;
    kernels.teams(
        n / 2, KOKKOS_LAMBDA(const team::TeamOf<Exec>& team, Index m) {
          // Transposed, to go down the columns of the copy.
          scale_to_one(team, a[batch.source(first + m)].transposed(), copies[{0, m}].transposed(),
                       n, n);
          const Real norm = largest_column_sum(team, copies[{0, m}], n);
          once(team, [&] { norms[m] = norm; });
        });
  }

  static void conclude(const team::Kernels<Exec>& kernels, Batch batch, Matrices<Real> result,
                       int n, Matrices<T> inverses, const Real* norms) {
    const Index first = kernels.first;
    kernels.teams(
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
  call.choose_path({n}, tuning::solve);
  const Batch& batch = call.arrange({&a}, tuning::copies_per_job);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return Rcond<Exec, T>{exec, call.path(), batch, a.as<const T>(), result.as<RealOf<T>>(), n};
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, RcondArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail
