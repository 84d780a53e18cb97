#include "in_kernel_driver.hpp"

#include <botrys/in_kernel.hpp>

#include "run.hpp"

namespace test {
namespace {

namespace serial = botrys::serial;
namespace team = botrys::team;
using Kokkos::ALL;
using Member = Kokkos::TeamPolicy<>::member_type;

template <class Shape, class Layout = Kokkos::LayoutRight>
using Anywhere = Kokkos::View<Shape, Layout, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

/// Keeps the calls apart, since together they would take minutes to compile.
template <class F>
KOKKOS_FUNCTION __attribute__((noinline)) int apart(F f) {
  return f();
}

/// Makes a call, of one for each Call and then the solves that follow `lu` and `cholesky`.
template <class... Calls>
KOKKOS_FUNCTION int one_of(Call call, Calls... calls) {
  constexpr int solves = sizeof...(Calls) - 2;
  const int then = call == Call::lu ? solves : call == Call::cholesky ? solves + 1 : -1;
  int index = 0, verdict = 0;
  const auto make = [&](auto f) {
    const int own = index == static_cast<int>(call) || index == then ? apart(f) : 0;
    verdict = verdict != 0 ? verdict : own;
    ++index;
  };
  (make(calls), ...);
  return verdict;
}

template <class A>
KOKKOS_FUNCTION auto column(const A& a, int j) {
  return Kokkos::subview(a, ALL, j);
}

template <class T>
struct Kernel {
  Call call;
  botrys::TriangularForm form;
  botrys::Singular singular;
  Kokkos::View<T***, Kokkos::LayoutStride> a, b, c;
  Kokkos::View<T**, Kokkos::LayoutRight> work;
  Kokkos::View<int**, Kokkos::LayoutRight> pivots;
  Kokkos::View<int*> info;

  template <class Batch>
  static KOKKOS_FUNCTION auto at(const Batch& batch, int m) {
    return Kokkos::subview(batch, m, ALL, ALL);
  }

  template <class A, class B, class C, class Pivots, class... Work>
  KOKKOS_FUNCTION int by_thread(const A& x, const B& y, const C& z, const Pivots& rows,
                                const Work&... room) const {
    return one_of(
        call, [&] { return serial::solve(x, z, form.op, singular); },
        [&] { return serial::lu_factor(x, rows); }, [&] { return serial::inverse(x, room...); },
        [&] { return serial::determinant(x, *z.data()); },
        [&] { return serial::triangular_solve(x, z, form); },
        [&] { return serial::cholesky_factor(x, form.triangle); },
        [&] { return serial::least_squares(x, y, z, room...); },
        [&] { return serial::gemm(2, x, y, 0, z, {form.op}); },
        [&] { return serial::expm(x, room...); },
        [&] {
          return serial::tridiagonal_solve(column(x, 0), column(x, 1), column(x, 2), z, room...);
        },
        [&] { return serial::lu_solve(x, rows, z, form.op); },
        [&] { return serial::cholesky_solve(x, z, form.triangle); });
  }

  KOKKOS_FUNCTION void operator()(int m) const {
    info(m) = by_thread(at(a, m), at(b, m), at(c, m), Kokkos::subview(pivots, m, ALL),
                        Kokkos::subview(work, m, ALL));
  }

  template <int N>
  KOKKOS_FUNCTION void operator()(std::integral_constant<int, N> /*size*/, int m) const {
    T matrix[N * N], right[N], result[N];
    int rows[N];
    for (int e = 0; e < N * N; ++e) matrix[e] = a(m, e / N, e % N % a.extent(2));
    for (int i = 0; i < N; ++i) right[i] = result[i] = b(m, i, 0);
    info(m) = by_thread(Anywhere<T[N][N]>(matrix), Anywhere<T[N]>(right), Anywhere<T[N]>(result),
                        Anywhere<int[N]>(rows));
    for (int e = 0; e < N * N; ++e) a(m, e / N, e % N % a.extent(2)) = matrix[e];
    for (int i = 0; i < N; ++i) c(m, i, 0) = result[i];
  }

  template <class A, class C, class Pivots>
  KOKKOS_FUNCTION int by_team(const Member& member, const A& x, const C& z, const Pivots& rows,
                              int m) const {
    const auto room = Kokkos::subview(work, m, ALL);
    const auto determinant = [&] {
      T value;
      const int verdict = team::determinant(member, x, value);
      if (member.team_rank() == member.team_size() - 1)
        Kokkos::single(Kokkos::PerThread(member), [&] { z(0, 0) = value; });
      return verdict;
    };
    return one_of(
        call, [&] { return team::solve(member, x, z, form.op, singular); },
        [&] { return team::lu_factor(member, x, rows); },
        [&] { return team::inverse(member, x, room); }, determinant,
        [&] { return team::triangular_solve(member, x, z, form); },
        [&] { return team::cholesky_factor(member, x, form.triangle); },
        [&] { return team::least_squares(member, x, at(b, m), z, room); },
        [&] { return team::gemm(member, 2, x, at(b, m), 0, z, {form.op}); },
        [&] { return team::expm(member, x, room); },
        [&] {
          return team::tridiagonal_solve(member, column(x, 0), column(x, 1), column(x, 2), z);
        },
        [&] { return team::lu_solve(member, x, rows, z, form.op); },
        [&] { return team::cholesky_solve(member, x, z, form.triangle); });
  }

  /// One team takes all members in turn, through its scratch memory, and its last thread reports.
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto take = [&]<class U>(U /*type*/, std::size_t count) {
      return static_cast<U*>(member.team_scratch(0).get_shmem_aligned((count + 1) * sizeof(U), 16));
    };
    const Anywhere<T**> x(take(T{}, a.extent(1) * a.extent(2)), a.extent(1), a.extent(2));
    const Anywhere<T**, Kokkos::LayoutLeft> z(take(T{}, c.extent(1) * c.extent(2)), c.extent(1),
                                              c.extent(2));
    const Anywhere<int*> rows(take(0, a.extent(1)), a.extent(1));
    const auto copy = [&](const auto& to, const auto& from) {
      const int columns = static_cast<int>(to.extent(1));
      Kokkos::parallel_for(
          Kokkos::TeamVectorRange(member, static_cast<int>(to.size())),
          [&](int e) { to(e / columns, e % columns) = from(e / columns, e % columns); });
    };
    for (int m = 0; m < info.extent_int(0); ++m) {
      copy(x, at(a, m));
      copy(z, at(c, m));
      const int verdict = by_team(member, x, z, rows, m);
      member.team_barrier();
      if (member.team_rank() == member.team_size() - 1) info(m) = verdict;
      copy(at(a, m), x);
      copy(at(c, m), z);
      member.team_barrier();
    }
  }
};

template <class T>
std::size_t workspace(Call call, int rows, int columns, int nrhs) {
  if (call == Call::inverse) return serial::inverse_workspace<T>(rows);
  if (call == Call::expm) return team::expm_workspace<T>(rows);
  if (call == Call::least_squares) return team::least_squares_workspace<T>(rows, columns, nrhs);
  return serial::tridiagonal_solve_workspace<T>(rows);
}

template <class T>
void launch(const Kernel<T>& kernel, Caller caller) {
  const int count = kernel.info.extent_int(0), n = kernel.a.extent_int(1);
  if (caller.fixed) {
    n == 3 ? Kokkos::parallel_for(Kokkos::RangePolicy<std::integral_constant<int, 3>>(0, count),
                                  kernel)
           : Kokkos::parallel_for(Kokkos::RangePolicy<std::integral_constant<int, 6>>(0, count),
                                  kernel);
  } else if (caller.team_size == 0) {
    Kokkos::parallel_for(count, kernel);
  } else {
    const std::size_t own =
        (kernel.a.size() + kernel.c.size()) / count * sizeof(T) + n * sizeof(int) + 96;
    const bool lends = kernel.call == Call::tridiagonal && !caller.stingy;
    const auto policy = [&](int size) {
      return Kokkos::TeamPolicy<Kokkos::LaunchBounds<256>>(1, size, caller.vector_length)
          .set_scratch_size(
              0, Kokkos::PerTeam(own + (lends ? team::tridiagonal_solve_scratch<T>(n) : 0)));
    };
    Kokkos::parallel_for(policy(std::min(caller.team_size, policy(1).team_size_max(
                                                               kernel, Kokkos::ParallelForTag{}))),
                         kernel);
  }
}

template <class T>
Outcome run(Caller caller, Call call, const Matrices& a, const Matrices& b, const How& how) {
  const int count = static_cast<int>(a.size()), rows = a[0].rows, columns = a[0].columns;
  const bool reads_b = call == Call::gemm || call == Call::least_squares;
  const int tall = call == Call::gemm && how.op == Transform::none ? rows : columns;
  DeviceBatch<T> matrices(how.layout, a), right(how.layout, b);
  DeviceBatch<T> result(how.layout, reads_b ? Matrices(count, Dense(tall, b[0].columns)) : b);
  const Kernel<T> kernel{
      call,
      {how.upper ? botrys::Triangle::upper : botrys::Triangle::lower, op_of(how.op),
       how.unit_diagonal, how.right ? botrys::Side::right : botrys::Side::left},
      caller.exact_zero ? botrys::Singular::exact_zero : botrys::Singular::no_correct_digit,
      matrices.view(),
      right.view(),
      result.view(),
      decltype(kernel.work)(
          "work", count, workspace<T>(call, rows, columns, b[0].columns) - (caller.stingy ? 1 : 0)),
      decltype(kernel.pivots)("pivots", count, rows),
      Kokkos::View<int*>("info", count)};
  Kokkos::deep_copy(kernel.work, T(NAN));
  launch(kernel, caller);
  const auto codes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, kernel.info);
  return {result.read(), Statuses(codes.data(), codes.data() + count), matrices.read()};
}

}  // namespace

Outcome in_kernel(Variant variant, Caller caller, Call call, const Matrices& a, const Matrices& b,
                  const How& how) {
  return variant.complex ? run<Kokkos::complex<float>>(caller, call, a, b, how)
                         : run<double>(caller, call, a, b, how);
}

}  // namespace test
