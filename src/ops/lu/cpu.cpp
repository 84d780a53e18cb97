// lu_factor and the determinants on the CPU.
#include "backends/cpu/interleaved_matrices.hpp"
#include "backends/cpu/kernel.hpp"
#include "ops/lu/cpu_getrf_interleaved.hpp"
#include "ops/lu/cpu_getrf_per_matrix.hpp"

#include <botrys/detail/teams/serial_team.hpp>
#include "backends/second_look/cpu.hpp"
#include "ops/lu/results.hpp"
#include "ops/lu/second_look.hpp"

namespace botrys::detail::cpu {

template <class T>
class InterleavedLu {
  using Rows = typename InterleavedGetrf<T>::Rows;
  static constexpr int w = width<T>;

 public:
  InterleavedLu(const LuProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        a_(arena, problem.a, n_, 0),
        pivots_(arena.take<Rows>(a_.groups() * n_)),
        diagonal_(arena.take<Wide<T>>(n_)),
        determinants_(arena.take<Determinant<Wide<T>>>(a_.groups())),
        values_(arena.take<Wide<T>>(a_.groups())),

        lu_loader_(arena, problem.lu, n_, n_, a_.layout()),
        value_loader_(arena, problem.determinant, 1, 1, {1, 1, 1}) {}

  int items_in_step() const { return a_.pack_size(); }

  void run(ItemRange items) {
    const Batch& batch = problem_.batch;
    const auto queue = [&](Member next) {
      a_.prefetch(prefetcher_, next);
      if (problem_.lu.data != problem_.a.stored.data)
        lu_loader_.prefetch(prefetcher_, problem_.lu[next].data, items_in_step());
    };
    for_each_pack(batch, items, items_in_step(), prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful = factor(Pack(batch, first, count, 0));
      for_each_sharer(batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        problem_.lu.data != nullptr ? store_factors(pack) : store_determinants(pack);
      });
    });
  }

 private:
  /// Returns the slots that the lanes cannot be trusted with.
  Slots factor(const Pack& pack) {
    const InterleavedGetrf<T> lu = lu_for<T>(n_);
    a_.load(pack);
    Slots unsafe = 0;
    for (int g = 0; g < pack.groups<T>(); ++g) {
      Rows* pivots = pivots_ + g * n_;
      unsafe |= Slots{lu.factor(a_.group(g), pivots, diagonal_, n_, a_.ld(), prefetcher_)}
                << (g * w);
      if (problem_.lu.data != nullptr) {
        prefetcher_.step(lines_for<T>(n_ * n_ / 2));
        lu.complete_interchanges(a_.group(g), pivots, n_, a_.ld());
        for (int k = 0; k < n_; ++k) a_.group(g)[k * a_.ld() + k] = diagonal_[k];
      } else {
        Determinant<Wide<T>> product;
        for (int k = 0; k < n_; ++k) product.multiply_in_range(diagonal_[k], pivots[k] != k);
        determinants_[g] = product;
        values_[g] = product.value();
      }
    }
    return unsafe;
  }

  void store_factors(const Pack& pack) const {
    lu_loader_.store(a_.group(0), pack, problem_.lu);
    pack.report_success(problem_.info);
    for_each_slot(pack.live(), [&, n = n_](int slot) {
      const Matrix<int> pivots = problem_.pivots[pack[slot]];
      const Rows* rows = pivots_ + slot / w * n;
      for (int k = 0; k < n; ++k) pivots(k, 0) = static_cast<int>(rows[k][slot % w]) + 1;
    });
  }

  void store_determinants(const Pack& pack) const {
    if (problem_.log_abs.data == nullptr)
      return value_loader_.store(values_, pack, problem_.determinant);
    for_each_slot(pack.live(), [&](int slot) {
      const Determinant<Wide<T>>& product = determinants_[slot / w];
      store_determinant(
          problem_, pack[slot],
          {lane(product.mantissa, slot % w), static_cast<int>(product.power[slot % w])});
    });
  }

  const LuProblem<T>& problem_;
  int n_;
  InterleavedMatrices<T> a_;
  Rows* pivots_;
  Wide<T>* diagonal_;
  Determinant<Wide<T>>* determinants_;
  Wide<T>* values_;

  InterleavedLoader<T> lu_loader_, value_loader_;
  Prefetcher prefetcher_;
};

template <class T>
class PerMatrixLu {
 public:
  PerMatrixLu(const LuProblem<T>& problem, Arena& arena)
      : problem_(problem),
        lu_(arena, problem.a, problem.n, problem.a.interleaved() || problem.lu.interleaved()) {}

  int items_in_step() const { return lu_.pack_size(); }

  void run(ItemRange items) {
    const Batch& batch = problem_.batch;
    const auto queue = [&](Member next) {
      lu_.prefetch(prefetcher_, next);
      if (problem_.lu.data != problem_.a.stored.data)
        lu_.factors().prefetch(prefetcher_, problem_.lu.read_only(), next, items_in_step());
    };
    for_each_pack(batch, items, items_in_step(), prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful = lu_.prepare(Pack(batch, first, count, 0), prefetcher_);
      for_each_sharer(batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        if (problem_.lu.data != nullptr) lu_.factors().store(pack, problem_.lu);
        for_each_slot(pack.live(), [&](int slot) {
          store_all_but_factors(SerialTeam{}, problem_, pack[slot], lu_.factors()[slot],
                                lu_.pivots()[{0, slot}].data);
        });
      });
    });
  }

 private:
  const LuProblem<T>& problem_;
  PerMatrixGetrf<T> lu_;
  Prefetcher prefetcher_;
};

using T = BOTRYS_SCALAR;

BOTRYS_CPU_KERNEL("interleaved", LuProblem<T>, InterleavedLu<T>)
BOTRYS_CPU_KERNEL("per matrix", LuProblem<T>, PerMatrixLu<T>)
BOTRYS_CPU_SECOND_LOOK(LuProblem<T>)

}  // namespace botrys::detail::cpu
