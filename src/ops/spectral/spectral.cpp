// The eigenvalue (heev, hegv) and singular value (gesvd) calls: their kernels and their checks.

#include <botrys/eigh.hpp>
#include <botrys/svd.hpp>

#include "backends/backends.hpp"
#include "ops/spectral/problem.hpp"

namespace botrys::detail {

template <class Problem>
struct SpectralWork {
  Problem problem;

  Index size() const {
    return std::ranges::max(problem.extents()) / 2;
  }  // a thread takes whole rows or columns
  std::size_t bytes() const { return Problem::solver_bytes(problem.task); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    problem.solve(team, item, memory);
  }
};

template <class T>
struct team::Work<HermitianProblem<T>> : SpectralWork<HermitianProblem<T>> {};

template <class T>
Table<HermitianProblem<T>> table_of(const HermitianProblem<T>& /*problem*/) {
  static constexpr Kernel<HermitianProblem<T>> kernels[] = {{OnCpu<"interleaved">{}, 256},
                                                            {ByTeam{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(HermitianProblem)

template <class T>
struct team::Work<SingularProblem<T>> : SpectralWork<SingularProblem<T>> {};

template <class T>
Table<SingularProblem<T>> table_of(const SingularProblem<T>& /*problem*/) {
  static constexpr Kernel<SingularProblem<T>> kernels[] = {{OnCpu<"interleaved">{}, 256},
                                                           {ByTeam{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(SingularProblem)

template <class Exec>
void dispatch(const Exec& exec, HermitianArguments arguments, const Options& options) {
  using Task = HermitianTask;
  Operand &a = arguments.a, &b = arguments.b, &w = arguments.w, &x = arguments.x, &y = arguments.y,
          &info = arguments.info;
  Call call(exec, arguments.call, options);
  const int n = call.square(a);
  for (const Operand* matrix : {&b, &x, &y}) call.shape(*matrix, n, n, a);
  call.shape(w, n, 1, a);
  if (!std::isfinite(arguments.f.p)) call.fail("the power must be finite");
  w ? call.take({&a, &b}, {{&w}, {&x, &a}, {&info}})
    : call.take({&a, &b}, {{&x, &a}, {&y, &b}, {&info}});

  const Task::Kind kind = y    ? Task::frechet
                          : !w ? Task::function
                          : b  ? Task::generalized
                          : x  ? Task::vectors
                               : Task::values;
  // The upper triangle, transposed, is the lower one of the conjugate.
  const bool upper = arguments.triangle == Triangle::upper;
  if (upper) a.transpose();
  if (upper && kind == Task::generalized) b.transpose();
  const Batch& batch = call.arrange({&a, &b}, tuning::copies_per_item);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return HermitianProblem<T>{{batch,
                                {kind, n, upper, arguments.f},
                                a.as<const T>(),
                                b.as<const T>(),
                                w.as<RealOf<T>>(),
                                x.as<T>(),
                                y.as<T>(),
                                info.as<int>(),
                                {}}};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(HermitianArguments)

namespace {

/// Checks the shapes of the results, by which a decomposition is thin or full.
SingularTask task_of(const Checks& checks, const SingularArguments& arguments) {
  using Task = SingularTask;
  const Operand &a = arguments.a, &x = arguments.x, &y = arguments.y;
  const auto [rows, columns] = checks.extents(a);
  const int least = std::min(rows, columns);
  if (arguments.s) {
    const bool full =
        rows > columns ? x && x.columns() == rows : y && y.rows() == columns && rows < columns;
    checks.shape(arguments.s, least, 1, a);
    checks.shape(x, rows, full ? rows : least, a);
    checks.shape(y, full ? columns : least, columns, a);
    return {!x ? Task::values : full ? Task::full : Task::thin, rows, columns};
  }
  if (y) {
    checks.shape(x, rows, columns, a);
    checks.shape(y, columns, columns, a);
    if (!arguments.rotation) return {Task::polar, rows, columns};
    checks.square(a);
    if (arguments.scalar != Scalar::real32 && arguments.scalar != Scalar::real64)
      checks.fail(".rotation needs a real matrix");
    return {Task::rotation, rows, columns};
  }
  checks.shape(x, columns, rows, a);
  const std::optional<double> tolerance = arguments.tolerance;
  if (tolerance && !(*tolerance >= 0)) checks.fail(".tolerance must be at least 0");
  return {Task::pseudo_inverse, rows, columns, tolerance.value_or(-1)};
}

}  // namespace

template <class Exec>
void dispatch(const Exec& exec, SingularArguments arguments, const Options& options) {
  Operand &a = arguments.a, &s = arguments.s, &x = arguments.x, &y = arguments.y,
          &info = arguments.info;
  Call call(exec, arguments.call, options);
  Operand rank = call.held(arguments.rank);
  const SingularTask task = task_of(call, arguments);
  s ? call.take({&a}, {{&s}, {&x, &a}, {&y}, {&info}})
    : call.take({&a}, {{&x, &a}, {&y}, {&info}, {&rank}});
  const Batch& batch = call.arrange({&a}, tuning::copies_per_item);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return SingularProblem<T>{{batch,
                               task,
                               a.as<const T>(),
                               {},
                               s.as<RealOf<T>>(),
                               x.as<T>(),
                               y.as<T>(),
                               info.as<int>(),
                               rank.as<int>()}};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(SingularArguments)

}  // namespace botrys::detail
