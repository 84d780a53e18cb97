// cholesky_factor by a vendor's potrf.
#pragma once

#include <botrys/detail/cholesky/potrf.hpp>

#include "backends/vendor/by_vendor.hpp"
#include "ops/cholesky/problem.hpp"
#include "ops/lu/vendor_signs.hpp"

namespace botrys::detail::vendor {

template <class T>
struct Driver<CholeskyProblem<T>> {
  CholeskyProblem<T> problem;
  Index chunk;
  Strided<T> direct;  ///< The caller's matrices, if the library can work in place.
  Strided<T> copies;  ///< Where it works otherwise. Else they keep A for a second look.
  int* flags;
  int* info;

  template <class Exec>
  static Driver lay_out(const CholeskyProblem<T>& problem, Arena& arena) {
    const int n = problem.n;
    const Index chunk = chunk_size<Exec>(problem.batch, sizeof(T) * n * (n + 2));
    return {problem,
            chunk,
            problem.l.data == problem.a.data ? as_blas_output(problem.batch, problem.l, n, n)
                                             : Strided<T>{},
            take_matrices<T>(arena, chunk, n, n),
            arena.take<int>(chunk),
            arena.take<int>(chunk)};
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    const Driver d = *this;
    const Index first = steps.first;
    const int n = problem.n;
    const bool in_place = direct.data != nullptr;
    const Strided<T> l = in_place ? direct.from(first) : copies;
    steps.clear(flags, steps.count);
    load(steps, problem.batch, Coefficients<T>{problem.a}, n, lower_triangle, copies, flags);
    steps.entries(
        n, 1, KOKKOS_LAMBDA(Index m, Index k, Index) {
          const T entry = d.copies[m](k, k);
          if (!in_safe_range(size(real_part(entry)))) d.flags[m] = 1;
          if (!is_real(entry)) l[m](k, k) = from_real<T>(real_part(entry));
        });
    library<T>(steps).potrf(n, l, info);
    steps.teams(
        n, KOKKOS_LAMBDA(const TeamOf<Exec>& team, Index m) {
          const Member member = d.problem.batch.member(first + m, 0);
          if (!member) return;
          const Matrix<const T> a = in_place ? d.copies[m].read_only() : d.problem.a[member];
          const bool flagged = d.flags[m] != 0 || d.info[m] != 0;
          const bool doubtful = cholesky_is_doubtful(team, a, l[m], n) || flagged;
          if (doubtful && in_place) copy_lower(team, a, l[m], n);
          once(team, [&] {
            d.flags[m] = doubtful;
            doubtful ? d.problem.doubts.raise(member)
                     : report(d.problem.info, member, status::success);
          });
        });
    if (in_place) return;
    steps.copy(
        n, n, lower_triangle, KOKKOS_LAMBDA(Index m) {
          const Member member = d.problem.batch.member(first + m, 0);
          if (!member || d.flags[m] != 0) return Transfer<T>{};
          return Transfer<T>{l[m].read_only(), d.problem.l[member]};
        });
  }
};

}  // namespace botrys::detail::vendor
