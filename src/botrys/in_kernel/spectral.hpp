// The eigenvalue and singular value calls inside a kernel, for any team (see
// teams/serial_team.hpp).
#pragma once

#include <botrys/detail/spectral/problem.hpp>
#include <botrys/in_kernel/operations.hpp>

namespace botrys::detail::in_kernel {

/// For the View of eigenvalues or singular values.
template <class A, class Values>
inline constexpr bool checked_values = [] {
  static_assert(rank_of<Values> == 1 && holds_reals_of<Values, A>,
                "botrys: the values must be a vector of reals of A's precision.");
  return true;
}();

template <class T>
BOTRYS_INLINE constexpr std::size_t hermitian_entries(HermitianTask::Kind kind, int n) {
  return entries_for<T>(HermitianProblem<T>::solver_bytes({kind, n}));
}

template <class T>
BOTRYS_INLINE constexpr std::size_t singular_entries(SingularTask::Kind kind, int rows,
                                                     int columns) {
  return entries_for<T>(SingularProblem<T>::solver_bytes({kind, rows, columns}));
}

/// The results of a call. Those that it lacks are empty.
template <class T>
struct Spectrum {
  Argument<RealOf<T>> values;
  Argument<T> x, y;

  /// Solves the problem, whose inputs are set, if the extents `fit`.
  template <class Team, class Problem, class... F>
  BOTRYS_INLINE int solve(const Team& team, Problem problem, bool fit, Argument<T> work,
                          const F&... f) const {
    const int refusal = !fit ? status::bad_shape
                        : has_room(work, entries_for<T>(Problem::solver_bytes(problem.task)))
                            ? status::success
                            : status::no_room;
    if (refusal != status::success)
      return finalize(team, values, finalize(team, x, finalize(team, y, refusal)));
    problem.values = as_batch(values);
    problem.x = as_batch(x);
    problem.y = as_batch(y);
    return problem.solve(team, 0, work.data, f...);
  }
};

/// As LAPACK's `uplo`. The upper triangle, transposed, is the lower one of the conjugate.
template <class T>
BOTRYS_INLINE HermitianProblem<T> hermitian_problem(HermitianTask::Kind kind, Argument<const T> a,
                                                    Triangle triangle, Argument<const T> b = {}) {
  const bool upper = triangle == Triangle::upper;
  return {{{},
           {kind, a.rows, upper},
           as_batch(a.transposed_if(upper)),
           as_batch(b),
           {},
           {},
           {},
           {},
           {}}};
}

template <class Team, class T>
BOTRYS_INLINE int eigh(const Team& team, Argument<const T> a, Argument<RealOf<T>> w, Argument<T> v,
                       Argument<T> work, Triangle triangle) {
  const int n = a.rows;
  return Spectrum<T>{w, v, {}}.solve(team, hermitian_problem(HermitianTask::vectors, a, triangle),
                                     a.square() && w.rows == n && v.is(n, n), work);
}

template <class Team, class F, class T>
BOTRYS_INLINE int hermitian_function(const Team& team, const F& function, Argument<const T> a,
                                     Argument<T> f, Argument<T> work, Triangle triangle) {
  return Spectrum<T>{{}, f, {}}.solve(team, hermitian_problem(HermitianTask::function, a, triangle),
                                      a.square() && f.is(a.rows, a.rows), work, function);
}

template <class Team, class F, class T>
BOTRYS_INLINE int hermitian_function_frechet(const Team& team, const F& function,
                                             Argument<const T> a, Argument<const T> e,
                                             Argument<T> f, Argument<T> l, Argument<T> work,
                                             Triangle triangle) {
  static_assert(Differentiable<F>, "botrys: the function needs a member f.derivative(x).");
  const int n = a.rows;
  return Spectrum<T>{{}, f, l}.solve(
      team, hermitian_problem(HermitianTask::frechet, a, triangle, e),
      a.square() && e.is(n, n) && f.is(n, n) && l.is(n, n), work, function);
}

template <class T>
BOTRYS_INLINE SingularProblem<T> singular_problem(SingularTask::Kind kind, Argument<const T> a) {
  return {{{}, {kind, a.rows, a.columns}, as_batch(a), {}, {}, {}, {}, {}, {}}};
}

template <class Team, class T>
BOTRYS_INLINE int svd(const Team& team, Argument<const T> a, Argument<T> u, Argument<RealOf<T>> s,
                      Argument<T> vh, Argument<T> work) {
  const int m = a.rows, n = a.columns, k = smaller(m, n);
  const bool thin = u.is(m, k) && vh.is(k, n), full = u.is(m, m) && vh.is(n, n);
  return Spectrum<T>{s, u, vh}.solve(
      team, singular_problem(thin ? SingularTask::thin : SingularTask::full, a),
      s.rows == k && (thin || full), work);
}

template <class Team, class T>
BOTRYS_INLINE int polar(const Team& team, Argument<const T> a, Argument<T> u, Argument<T> p,
                        Argument<T> work, PolarForm form) {
  const bool fit = u.is(a.rows, a.columns) && p.is(a.columns, a.columns) &&
                   (!form.rotation || (a.square() && !is_complex<T>));
  return Spectrum<T>{{}, u, p}.solve(
      team, singular_problem(form.rotation ? SingularTask::rotation : SingularTask::polar, a), fit,
      work);
}

}  // namespace botrys::detail::in_kernel
