// Calls for one thread; team.hpp says what each does. Views whose extents are all part of their
// types need no workspace, and up to 8 x 8 they are worked on in registers.
#pragma once

#include <botrys/in_kernel/default_modes.hpp>
#include <botrys/in_kernel/registers.hpp>
#include <botrys/in_kernel/workspaces.hpp>

namespace botrys::serial {

using namespace detail::in_kernel::workspaces;

template <class T>
BOTRYS_INLINE constexpr std::size_t tridiagonal_solve_workspace(int n) {
  return detail::in_kernel::tridiagonal_entries<detail::in_kernel::OwnType<T>>(n);
}

template <class A, class B>
BOTRYS_INLINE int solve(const A& a, const B& b, Op op = Op::none,
                        Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A, B>);
  const in::DefaultModes modes(a.data(), b.data());
  if constexpr (in::has_fixed_factors<A, B>) {
    if (in::FixedFactors<A>(a, op).solve(in::argument(b), b)) return status::success;
  }
  return in::by_one_thread<detail::SerialTeam>(
      [&](auto... all) BOTRYS_INLINED { return in::solve(all..., op, singular); }, a, b);
}

template <class A, class Pivots>
BOTRYS_INLINE int lu_factor(const A& a, const Pivots& pivots,
                            Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A>);
  const in::DefaultModes modes(a.data());
  if constexpr (in::has_fixed_factors<A, Pivots>) {
    if (in::FixedFactors<A>(a).store(a, pivots)) return status::success;
  }
  return in::by_one_thread<detail::SerialTeam>(
      [&](auto... all) BOTRYS_INLINED { return in::lu_factor(all..., singular); }, a, pivots);
}

template <class LU, class Pivots, class B>
BOTRYS_INLINE int lu_solve(const LU& lu, const Pivots& pivots, const B& b, Op op = Op::none) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<LU, B>);
  const in::DefaultModes modes(lu.data(), b.data());
  return in::by_one_thread<in::Unrolled>([&](auto... all)
                                             BOTRYS_INLINED { return in::lu_solve(all..., op); },
                                         in::Input<LU>{lu}, in::Input<Pivots>{pivots}, b);
}

template <class A, detail::AnyView Work>
BOTRYS_INLINE int inverse(const A& a, const Work& work,
                          Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A, Work>);
  const in::DefaultModes modes(a.data());
  return in::inverse(in::CallerThread{}, in::argument(a), in::argument(work), singular);
}

template <class A>
BOTRYS_INLINE int inverse(const A& a, Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A> && in::needs_no_workspace<A>);
  const in::DefaultModes modes(a.data());
  if constexpr (in::has_fixed_factors<A>) {
    const auto identity = [](detail::Index i, detail::Index j) BOTRYS_INLINED {
      return detail::from_real<typename in::Copy<A>::T>(i == j ? 1 : 0);
    };
    if (in::FixedFactors<A>(a).solve(identity, a)) return status::success;
  }
  in::LocalWorkspace<typename A::value_type, in::inverse_entries(in::fixed_extent<A, 0>)> work;
  return in::by_one_thread<detail::SerialTeam>(
      [&](auto... all) BOTRYS_INLINED { return in::inverse(all..., work.argument(), singular); },
      a);
}

template <class A>
BOTRYS_INLINE int determinant(const A& a, typename A::value_type& result,
                              Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A>);
  const in::DefaultModes modes(a.data(), &result);
  if constexpr (in::has_fixed_factors<A>) {
    if (const in::FixedFactors<A> factors(a); factors.in_range)
      return in::finalize_determinant(factors.determinant(), status::success, in::own(result));
  }
  return in::by_one_thread<detail::SerialTeam>(
      [&](auto... all)
          BOTRYS_INLINED { return in::determinant(all..., in::own(result), singular); },
      a);
}

template <class T, class B>
BOTRYS_INLINE int triangular_solve(const T& t, const B& b, TriangularForm form = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<T, B>);
  const in::DefaultModes modes(t.data(), b.data());
  return in::by_one_thread<in::Unrolled>(
      [&](auto... all)
          BOTRYS_INLINED { return in::triangular_solve(all..., detail::rank_of<B> == 1, form); },
      in::Input<T>{t}, b);
}

template <class A>
BOTRYS_INLINE int cholesky_factor(const A& a, Triangle triangle = Triangle::lower,
                                  Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A>);
  const in::DefaultModes modes(a.data());
  return in::by_one_thread<in::Unrolled>(
      [&](auto... all) BOTRYS_INLINED { return in::cholesky_factor(all..., triangle, singular); },
      a);
}

template <class L, class B>
BOTRYS_INLINE int cholesky_solve(const L& l, const B& b, Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<L, B>);
  const in::DefaultModes modes(l.data(), b.data());
  return in::by_one_thread<in::Unrolled>(
      [&](auto... all) BOTRYS_INLINED { return in::cholesky_solve(all..., triangle); },
      in::Input<L>{l}, b);
}

template <class A, class B, class X, detail::AnyView Work>
BOTRYS_INLINE int least_squares(const A& a, const B& b, const X& x, const Work& work,
                                RankRule rule = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, X, Work>);
  const in::DefaultModes modes(a.data(), b.data(), x.data());
  return in::least_squares(in::CallerThread{}, in::argument(a).input(), in::argument(b).input(),
                           in::argument(x), in::argument(work), rule);
}

template <class A, class B, class X>
BOTRYS_INLINE int least_squares(const A& a, const B& b, const X& x, RankRule rule = {}) {
  namespace in = detail::in_kernel;
  using T = typename X::value_type;
  static_assert(in::checked<A, X> && in::needs_no_workspace<A, B, X>);
  const in::DefaultModes modes(a.data(), b.data(), x.data());
  in::LocalWorkspace<T, least_squares_workspace<T>(in::fixed_extent<A, 0>, in::fixed_extent<A, 1>,
                                                   in::fixed_extent<B, 1>)>
      work;
  return in::by_one_thread<detail::SerialTeam>(
      [&](auto... all) BOTRYS_INLINED { return in::least_squares(all..., work.argument(), rule); },
      in::Input<A>{a}, in::Input<B>{b}, x);
}

template <class A, class B, class C>
BOTRYS_INLINE int gemm(typename A::non_const_value_type alpha, const A& a, const B& b,
                       typename A::non_const_value_type beta, const C& c, ProductForm form = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, C>);
  const in::DefaultModes modes(a.data(), b.data(), c.data());
  return in::by_one_thread<in::Unrolled>(
      [&](auto team, auto left, auto right, auto result) BOTRYS_INLINED {
        return in::gemm(team, in::own(alpha), left, right, in::own(beta), result, form);
      },
      in::Input<A>{a}, in::Input<B>{b}, c);
}

template <class A, class Work>
BOTRYS_INLINE int expm(const A& a, const Work& work) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, A, Work>);
  const in::DefaultModes modes(a.data());
  return in::expm(in::CallerThread{}, in::argument(a), in::argument(work));
}

template <class A>
BOTRYS_INLINE int expm(const A& a) {
  namespace in = detail::in_kernel;
  using T = typename A::value_type;
  static_assert(in::checked<A, A> && in::needs_no_workspace<A>);
  const in::DefaultModes modes(a.data());
  if constexpr (in::has_fixed_factors<A> && in::fixed_extent<A, 0> <= 6) {
    return in::fixed_expm(a);
  } else {
    in::LocalWorkspace<T, expm_workspace<T>(in::fixed_extent<A, 0>)> work;
    return in::expm(in::CallerThread{}, in::argument(a), work.argument());
  }
}

template <class Lower, class Diagonal, class Upper, class B, detail::AnyView Work>
BOTRYS_INLINE int tridiagonal_solve(const Lower& lower, const Diagonal& diagonal,
                                    const Upper& upper, const B& b, const Work& work,
                                    Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  const in::DefaultModes modes(lower.data(), diagonal.data(), upper.data(), b.data());
  return in::tridiagonal_solve(in::CallerThread{}, in::argument(lower).input(),
                               in::argument(diagonal).input(), in::argument(upper).input(),
                               in::argument(b), in::argument(work), singular);
}

template <class Lower, class Diagonal, class Upper, class B>
BOTRYS_INLINE int tridiagonal_solve(const Lower& lower, const Diagonal& diagonal,
                                    const Upper& upper, const B& b,
                                    Singular singular = Singular::no_correct_digit) {
  namespace in = detail::in_kernel;
  using T = typename B::value_type;
  static_assert(in::needs_no_workspace<B>);
  const in::DefaultModes modes(lower.data(), diagonal.data(), upper.data(), b.data());
  in::LocalWorkspace<T, tridiagonal_solve_workspace<T>(in::fixed_extent<B, 0>)> work;
  return in::tridiagonal_solve(in::CallerThread{}, in::argument(lower).input(),
                               in::argument(diagonal).input(), in::argument(upper).input(),
                               in::argument(b), work.argument(), singular);
}

template <class A, class W, class V, detail::AnyView Work>
BOTRYS_INLINE int eigh(const A& a, const W& w, const V& v, const Work& work,
                       Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, V, Work> && in::checked_values<A, W>);
  const in::DefaultModes modes(a.data(), w.data(), v.data());
  return in::eigh(in::CallerThread{}, in::argument(a).input(), in::argument(w), in::argument(v),
                  in::argument(work), triangle);
}

template <class A, class W, class V>
BOTRYS_INLINE int eigh(const A& a, const W& w, const V& v, Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  using T = typename A::non_const_value_type;
  static_assert(in::checked<A, V> && in::checked_values<A, W> && in::needs_no_workspace<A>);
  const in::DefaultModes modes(a.data(), w.data(), v.data());
  in::LocalWorkspace<T, eigh_workspace<T>(in::fixed_extent<A, 0>)> work;
  return in::eigh(in::CallerThread{}, in::argument(a).input(), in::argument(w), in::argument(v),
                  work.argument(), triangle);
}

template <class Functor, class A, class F, detail::AnyView Work>
BOTRYS_INLINE int hermitian_function(const Functor& function, const A& a, const F& f,
                                     const Work& work, Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, F, Work>);
  const in::DefaultModes modes(a.data(), f.data());
  return in::hermitian_function(in::CallerThread{}, function, in::argument(a).input(),
                                in::argument(f), in::argument(work), triangle);
}

template <class Functor, class A, class F>
BOTRYS_INLINE int hermitian_function(const Functor& function, const A& a, const F& f,
                                     Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  using T = typename A::non_const_value_type;
  static_assert(in::checked<A, F> && in::needs_no_workspace<A>);
  const in::DefaultModes modes(a.data(), f.data());
  in::LocalWorkspace<T, hermitian_function_workspace<T>(in::fixed_extent<A, 0>)> work;
  return in::hermitian_function(in::CallerThread{}, function, in::argument(a).input(),
                                in::argument(f), work.argument(), triangle);
}

template <class Functor, class A, class E, class F, class L, detail::AnyView Work>
BOTRYS_INLINE int hermitian_function_frechet(const Functor& function, const A& a, const E& e,
                                             const F& f, const L& l, const Work& work,
                                             Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, F, L, Work>);
  const in::DefaultModes modes(a.data(), e.data(), f.data(), l.data());
  return in::hermitian_function_frechet(in::CallerThread{}, function, in::argument(a).input(),
                                        in::argument(e).input(), in::argument(f), in::argument(l),
                                        in::argument(work), triangle);
}

template <class Functor, class A, class E, class F, class L>
BOTRYS_INLINE int hermitian_function_frechet(const Functor& function, const A& a, const E& e,
                                             const F& f, const L& l,
                                             Triangle triangle = Triangle::lower) {
  namespace in = detail::in_kernel;
  using T = typename A::non_const_value_type;
  static_assert(in::checked<A, F, L> && in::needs_no_workspace<A>);
  const in::DefaultModes modes(a.data(), e.data(), f.data(), l.data());
  in::LocalWorkspace<T, hermitian_function_frechet_workspace<T>(in::fixed_extent<A, 0>)> work;
  return in::hermitian_function_frechet(in::CallerThread{}, function, in::argument(a).input(),
                                        in::argument(e).input(), in::argument(f), in::argument(l),
                                        work.argument(), triangle);
}

template <class A, class U, class S, class Vh, detail::AnyView Work>
BOTRYS_INLINE int svd(const A& a, const U& u, const S& s, const Vh& vh, const Work& work) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, U, Vh, Work> && in::checked_values<A, S>);
  const in::DefaultModes modes(a.data(), u.data(), s.data(), vh.data());
  return in::svd(in::CallerThread{}, in::argument(a).input(), in::argument(u), in::argument(s),
                 in::argument(vh), in::argument(work));
}

template <class A, class U, class S, class Vh>
BOTRYS_INLINE int svd(const A& a, const U& u, const S& s, const Vh& vh) {
  namespace in = detail::in_kernel;
  using T = typename A::non_const_value_type;
  static_assert(in::checked<A, U, Vh> && in::checked_values<A, S> &&
                in::needs_no_workspace<A, U, Vh>);
  const in::DefaultModes modes(a.data(), u.data(), s.data(), vh.data());
  in::LocalWorkspace<T, svd_workspace<T>(in::fixed_extent<A, 0>, in::fixed_extent<A, 1>,
                                         in::fixed_extent<U, 1> + in::fixed_extent<Vh, 0> ==
                                             in::fixed_extent<A, 0> + in::fixed_extent<A, 1>)>
      work;
  return in::svd(in::CallerThread{}, in::argument(a).input(), in::argument(u), in::argument(s),
                 in::argument(vh), work.argument());
}

template <class A, class U, class P, detail::AnyView Work>
BOTRYS_INLINE int polar(const A& a, const U& u, const P& p, const Work& work, PolarForm form = {}) {
  namespace in = detail::in_kernel;
  static_assert(in::checked<A, U, P, Work>);
  const in::DefaultModes modes(a.data(), u.data(), p.data());
  return in::polar(in::CallerThread{}, in::argument(a).input(), in::argument(u), in::argument(p),
                   in::argument(work), form);
}

template <class A, class U, class P>
BOTRYS_INLINE int polar(const A& a, const U& u, const P& p, PolarForm form = {}) {
  namespace in = detail::in_kernel;
  using T = typename A::non_const_value_type;
  static_assert(in::checked<A, U, P> && in::needs_no_workspace<A>);
  const in::DefaultModes modes(a.data(), u.data(), p.data());
  in::LocalWorkspace<T, polar_workspace<T>(in::fixed_extent<A, 0>, in::fixed_extent<A, 1>)> work;
  return in::polar(in::CallerThread{}, in::argument(a).input(), in::argument(u), in::argument(p),
                   work.argument(), form);
}

}  // namespace botrys::serial
