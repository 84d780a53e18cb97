// lu_factor and the determinants by a vendor's getrf.
#pragma once

#include "ops/lu/results.hpp"

#include "backends/vendor/by_vendor.hpp"
#include "ops/lu/problem.hpp"
#include "ops/lu/vendor_signs.hpp"

namespace botrys::detail::vendor {

template <class T>
struct Driver<LuProblem<T>> {
  LuProblem<T> problem;
  Index chunk;
  Strided<T> direct;  ///< The caller's factors, if the library can work in them.
  Strided<T> copies;  ///< Where it works otherwise. In place, they keep A for a second look.
  int* pivots;
  int* scales;
  int* doubtful;
  int* unused_info;

  template <class Exec>
  static Driver lay_out(const LuProblem<T>& problem, Arena& arena) {
    const int n = problem.n;
    const Index chunk = chunk_size<Exec>(problem.batch, (n * sizeof(T) + 3 * sizeof(int)) * n);
    const bool in_place = problem.lu.data == problem.a.stored.data;
    return {problem,
            chunk,
            in_place && !problem.a.as_stored() ? Strided<T>{}
                                               : as_blas_output(problem.batch, problem.lu, n, n),
            take_matrices<T>(arena, chunk, n, n),
            arena.take<int>(chunk * n),
            arena.take<int>(chunk * n),
            arena.take<int>(chunk),
            arena.take<int>(chunk)};
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    const Driver d = *this;
    const Index first = steps.first;
    const int n = problem.n;
    const Strided<T> lu = direct.data != nullptr ? direct.from(first) : copies;
    const bool overwrites_a = direct.data == problem.a.stored.data;
    steps.clear(doubtful, steps.count);
    load(steps, problem.batch, problem.a, n, {}, overwrites_a ? copies : lu, doubtful);
    library<T>(steps).getrf(n, lu, pivots, unused_info);
    steps.teams(
        n, KOKKOS_LAMBDA(const TeamOf<Exec>& team, Index m) {
          const Member source = d.problem.batch.source(first + m);
          const auto a = [&](Index i, Index j) {
            return overwrites_a ? d.copies[m](i, j) : d.problem.a(source, i, j);
          };
          if (d.doubtful[m] != 0 || getrf_is_doubtful(team, lu[m], a, n, d.scales + m * n)) {
            if (overwrites_a) copy_matrix(team, d.copies[m], lu[m], n, n, lu[m]);
            return once(team, [&] {
              d.doubtful[m] = 1;
              d.problem.doubts.raise(d.problem.batch, first + m);
            });
          }
          for_each_member(d.problem.batch, first + m, [&](Member member) {
            store_all_but_factors(team, d.problem, member, d.copies[m], d.pivots + m * n);
          });
        });
    if (problem.lu.data == nullptr || direct.data != nullptr) return;
    const Index sharers = problem.batch.sharers();
    Steps<Exec>{steps.exec, steps.label, 0, steps.count * sharers, steps.interleaved}.copy(
        n, n, {}, KOKKOS_LAMBDA(Index copy) {
          const Index m = sharers == 1 ? copy : copy / sharers;
          const Member member = d.problem.batch.member(first + m, copy - m * sharers);
          if (!member || d.doubtful[m] != 0) return Transfer<T>{};
          return Transfer<T>{lu[m].read_only(), d.problem.lu[member]};
        });
  }
};

}  // namespace botrys::detail::vendor
