// Calls for a whole team, of any size and vector length. Every thread and lane must make the call,
// from outside any nested parallel range. Each begins and ends with a barrier, and gives all
// threads the status.
#pragma once

#include <botrys/in_kernel/teams.hpp>
#include <botrys/in_kernel/workspaces.hpp>

namespace botrys::team {

using namespace detail::in_kernel::workspaces;

// The bytes of level-0 scratch for each team that a call needs, beyond what the caller has taken.
// It gives them back.

template <class T>
BOTRYS_INLINE constexpr std::size_t solve_scratch(int /*n*/, int /*nrhs*/ = 1) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t lu_factor_scratch(int /*n*/) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t lu_solve_scratch(int /*n*/, int /*nrhs*/ = 1) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t determinant_scratch(int /*n*/) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t triangular_solve_scratch(int /*n*/, int /*nrhs*/ = 1) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t cholesky_factor_scratch(int /*n*/) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t cholesky_solve_scratch(int /*n*/, int /*nrhs*/ = 1) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t gemm_scratch(int /*rows*/, int /*columns*/, int /*depth*/) {
  return 0;
}
template <class T>
BOTRYS_INLINE constexpr std::size_t tridiagonal_solve_scratch(int n, int /*nrhs*/ = 1) {
  using namespace detail::in_kernel;
  return scratch_bytes<T>(tridiagonal_entries<OwnType<T>>(n));
}

/// Overwrites B with the solution of op(A) X = B. A is destroyed.
template <class Member, class A, class B>
BOTRYS_INLINE int solve(const Member& member, const A& a, const B& b, Op op = Op::none,
                        Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A, B>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::solve(team, in::argument(a), in::argument(b), op, singular);
  });
}

/// Overwrites A with its factors, in LAPACK's format. With a zero pivot they are complete.
template <class Member, class A, class Pivots>
BOTRYS_INLINE int lu_factor(const Member& member, const A& a, const Pivots& pivots,
                            Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::lu_factor(team, in::argument(a), in::argument(pivots), singular);
  });
}

template <class Member, class LU, class Pivots, class B>
BOTRYS_INLINE int lu_solve(const Member& member, const LU& lu, const Pivots& pivots, const B& b,
                           Op op = Op::none) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<LU, B>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::lu_solve(team, in::argument(lu).input(), in::argument(pivots).input(),
                        in::argument(b), op);
  });
}

template <class Member, class A, class Work>
BOTRYS_INLINE int inverse(const Member& member, const A& a, const Work& work,
                          Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A, Work>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::inverse(team, in::argument(a), in::argument(work), singular);
  });
}

/// Sets each thread's `result`, to 0 if A is singular. A is destroyed.
template <class Member, class A>
BOTRYS_INLINE int determinant(const Member& member, const A& a, typename A::value_type& result,
                              Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::determinant(team, in::argument(a), in::own(result), singular);
  });
}

/// Overwrites B with the solution of op(T) X = B, or on the right side of X op(T) = B.
template <class Member, class T, class B>
BOTRYS_INLINE int triangular_solve(const Member& member, const T& t, const B& b,
                                   TriangularForm form = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<T, B>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::triangular_solve(team, in::argument(t).input(), in::argument(b),
                                detail::rank_of<B> == 1, form);
  });
}

template <class Member, class A>
BOTRYS_INLINE int cholesky_factor(const Member& member, const A& a,
                                  Triangle triangle = Triangle::lower,
                                  Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::cholesky_factor(team, in::argument(a), triangle, singular);
  });
}

template <class Member, class L, class B>
BOTRYS_INLINE int cholesky_solve(const Member& member, const L& l, const B& b,
                                 Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<L, B>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::cholesky_solve(team, in::argument(l).input(), in::argument(b), triangle);
  });
}

/// Sets X to the minimiser of |A X - B| that has the least norm. A and B stay intact.
template <class Member, class A, class B, class X, class Work>
BOTRYS_INLINE int least_squares(const Member& member, const A& a, const B& b, const X& x,
                                const Work& work, RankRule rule = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, X, Work>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::least_squares(team, in::argument(a).input(), in::argument(b).input(),
                             in::argument(x), in::argument(work), rule);
  });
}

/// C = alpha op_a(A) op_b(B) + beta C, where C shares no memory with A or B. It passes NaN on.
template <class Member, class A, class B, class C>
BOTRYS_INLINE int gemm(const Member& member, typename A::non_const_value_type alpha, const A& a,
                       const B& b, typename A::non_const_value_type beta, const C& c,
                       ProductForm form = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, C>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::gemm(team, in::own(alpha), in::argument(a).input(), in::argument(b).input(),
                    in::own(beta), in::argument(c), form);
  });
}

template <class Member, class A, class Work>
BOTRYS_INLINE int expm(const Member& member, const A& a, const Work& work) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A, Work>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::expm(team, in::argument(a), in::argument(work));
  });
}

/// Overwrites B with the solution, with pivoting. The three diagonals each have n entries and stay
/// intact; lower(0) and upper(n - 1) are not read.
template <class Member, class Lower, class Diagonal, class Upper, class B>
BOTRYS_INLINE int tridiagonal_solve(const Member& member, const Lower& lower,
                                    const Diagonal& diagonal, const Upper& upper, const B& b,
                                    Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  using T = in::OwnType<typename B::value_type>;
  const auto work =
      in::borrow<T>(member, in::tridiagonal_entries<T>(static_cast<int>(b.extent(0))));
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::tridiagonal_solve(team, in::argument(lower).input(), in::argument(diagonal).input(),
                                 in::argument(upper).input(), in::argument(b), work, singular);
  });
}

/// A = V diag(w) V^H, as botrys::eigh. V may be exactly A, which otherwise stays intact.
template <class Member, class A, class W, class V, class Work>
BOTRYS_INLINE int eigh(const Member& member, const A& a, const W& w, const V& v, const Work& work,
                       Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, V, Work> && in::checked_values<A, W>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::eigh(team, in::argument(a).input(), in::argument(w), in::argument(v),
                    in::argument(work), triangle);
  });
}

/// F = function(A). The function is a botrys::Function, or a functor from one real to another,
/// which returns NaN outside its domain.
template <class Member, class Functor, class A, class F, class Work>
BOTRYS_INLINE int hermitian_function(const Member& member, const Functor& function, const A& a,
                                     const F& f, const Work& work,
                                     Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, F, Work>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::hermitian_function(team, function, in::argument(a).input(), in::argument(f),
                                  in::argument(work), triangle);
  });
}

/// Also L, the derivative in the direction E. A functor then needs a member `derivative` too.
template <class Member, class Functor, class A, class E, class F, class L, class Work>
BOTRYS_INLINE int hermitian_function_frechet(const Member& member, const Functor& function,
                                             const A& a, const E& e, const F& f, const L& l,
                                             const Work& work,
                                             Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, F, L, Work>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::hermitian_function_frechet(team, function, in::argument(a).input(),
                                          in::argument(e).input(), in::argument(f), in::argument(l),
                                          in::argument(work), triangle);
  });
}

/// A = U diag(s) Vh, thin or full by the extents of U and Vh, as botrys::svd.
template <class Member, class A, class U, class S, class Vh, class Work>
BOTRYS_INLINE int svd(const Member& member, const A& a, const U& u, const S& s, const Vh& vh,
                      const Work& work) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, U, Vh, Work> && in::checked_values<A, S>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::svd(team, in::argument(a).input(), in::argument(u), in::argument(s),
                   in::argument(vh), in::argument(work));
  });
}

/// A = U P, as botrys::polar.
template <class Member, class A, class U, class P, class Work>
BOTRYS_INLINE int polar(const Member& member, const A& a, const U& u, const P& p, const Work& work,
                        PolarForm form = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, U, P, Work>);
  return in::with_team(member, [&](const auto& team) BOTRYS_INLINED {
    return in::polar(team, in::argument(a).input(), in::argument(u), in::argument(p),
                     in::argument(work), form);
  });
}

}  // namespace botrys::team
