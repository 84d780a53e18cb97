// Interleaved potrf, with one matrix in each SIMD lane: by panels, and by strips as in
// ops/lu/cpu_getrf_blocked.cpp.
#pragma once

#include "backends/cpu/interleaved_matrices.hpp"
#include "backends/cpu/panels.hpp"
#include "ops/cholesky/problem.hpp"

#include <botrys/detail/lu/signs.hpp>
#include <botrys/detail/teams/serial_team.hpp>

namespace botrys::detail::cpu {

template <class T>
class InterleavedPotrf {
  using W = Wide<T>;

 public:
  InterleavedPotrf(const CholeskyProblem<T>& problem, Arena& arena)
      : problem_(problem),
        a_(arena, {problem.a}, problem.n, 0, lower_triangle),
        loader_(arena, problem.l, problem.n, problem.n, a_.layout(), lower_triangle),
        diagonal_(arena.take<IntOf<Vector<T>>>(problem.n)) {}

  int items_in_step() const { return a_.pack_size(); }

  void run(ItemRange items) {
    const auto queue = [&](Member next) {
      a_.prefetch(prefetcher_, next);
      if (streams_ == 2) loader_.prefetch(prefetcher_, problem_.l[next].data, items_in_step());
    };
    for_each_pack(problem_.batch, items, items_in_step(), prefetcher_, queue,
                  [&](Index first, int count) {
                    Pack pack(problem_.batch, first, count, 0);
                    a_.load(pack);
                    Slots failed = 0;
                    for (int g = 0; g < pack.groups<T>(); ++g)
                      failed |= Slots{factor(a_.group(g))} << (g * width<T>);
                    pack.report_success(problem_.info);
                    pack.doubt(problem_.doubts, failed);
                    loader_.store(a_.group(0), pack, problem_.l);
                  });
  }

 private:
  /// Returns the lanes that are doubtful.
  unsigned factor(W* a) {
    const int n = problem_.n;
    const Index ld = a_.ld();
    const int limit = limit_;
    for (int k = 0; k < n; ++k) diagonal_[k] = binade(real_part(a[k * ld + k]));
    MaskOf<Vector<T>> failed{};
    in_strips<W>(n, [&](int first, int end) BOTRYS_INLINED {
      BOTRYS_ROLLED for (int k = 0; k < first; k += panel_width) {
        update<panel_width>(a, k, first, end);
      }
      in_pieces<panel_width>(first, end, [&](auto panel, int k) BOTRYS_INLINED {
        constexpr int K = decltype(panel)::value;
        W* l = a + k * ld;
        BOTRYS_UNROLL for (int t = 0; t < K; ++t) {
          prefetcher_.step(streams_ * lines_for<T>(n / 2 + 2));
          W* column = l + t * ld;
          const auto caught_up = [&](Index i) BOTRYS_INLINED {
            W entry = column[i];
            BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
              entry = subtract_product(entry, l[q * ld + i], conjugate(l[q * ld + k + t]));
            }
            return entry;
          };
          const Vector<T> root = Lanes<Vector<T>>::sqrt(real_part(caught_up(k + t))),
                          inverse = 1 / root;
          failed |= root_is_doubtful(root, diagonal_[k + t], limit);
          column[k + t] = from_real<W>(root);
          BOTRYS_ROLLED for (Index i = k + t + 1; i < n; ++i) {
            column[i] = scaled(inverse, caught_up(i));
          }
        }
        update<K>(a, k, k + K, end);
      });
    });
    return lane_bits(failed);
  }

  /// Applies the panel at k to the columns [begin, end). A few entries above the diagonal are
  /// updated as well, and never used.
  template <int K>
  BOTRYS_INLINE void update(W* a, int k, int begin, int end) {
    const Index ld = a_.ld();
    const W* l = a + k * ld;
    in_pieces<update_width<W>>(begin, end, [&](auto wide, int first) BOTRYS_INLINED {
      constexpr int J = decltype(wide)::value;
      prefetcher_.step(streams_ * lines_for<T>(4 * J));
      W u[J][K];
      BOTRYS_UNROLL for (int j = 0; j < J; ++j) {
        BOTRYS_UNROLL for (int t = 0; t < K; ++t) u[j][t] = conjugate(l[t * ld + first + j]);
      }
      subtract_panel(l, u, a + first * ld, ld, first, problem_.n);
    });
  }

  const CholeskyProblem<T>& problem_;
  int streams_ = problem_.l.data == problem_.a.data ? 1 : 2;
  InterleavedMatrices<T> a_;
  InterleavedLoader<T> loader_;
  IntOf<Vector<T>>* diagonal_;  ///< The binades of that of A.
  int limit_ = LimitsFor<T>{problem_.n}.cholesky_cancellation();
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu
