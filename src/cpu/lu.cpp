// lu_factor and the determinants on the CPU.
#include "cpu/kernel.hpp"
#include "cpu/lanes_lu.hpp"
#include "cpu/lanes_matrices.hpp"
#include "cpu/rows_lu.hpp"

#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_lu.hpp>

namespace botrys::detail::cpu {

template <class T>
class LuInLanes {
  using Rows = typename LanesLu<T>::Rows;
  static constexpr int w = width<T>;

 public:
  LuInLanes(const LuProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        a_(arena, problem.a, n_, 0),
        pivots_(arena.take<Rows>(a_.groups() * n_)),
        diagonal_(arena.take<Wide<T>>(n_)),
        determinants_(arena.take<Determinant<Wide<T>>>(a_.groups())),
        values_(arena.take<Wide<T>>(a_.groups())),

        lu_loader_(arena, problem.lu, n_, n_, a_.layout()),
        value_loader_(arena, problem.determinant, 1, 1, {1, 1, 1}) {}

  int jobs_in_step() const { return a_.pack_size(); }

  void run(JobRange jobs) {
    const Batch& batch = problem_.batch;
    const auto queue = [&](Member next) {
      a_.prefetch(prefetcher_, next);
      if (problem_.lu.data != problem_.a.stored.data)
        lu_loader_.prefetch(prefetcher_, problem_.lu[next].data, jobs_in_step());
    };
    for_each_pack(batch, jobs, jobs_in_step(), prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful = factor(Pack(batch, first, count, 0));
      for_each_turn(batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        problem_.lu.data != nullptr ? store_factors(pack) : store_determinants(pack);
      });
    });
  }

 private:
  /// Returns the slots that the lanes cannot be trusted with.
  Slots factor(const Pack& pack) {
    const LanesLu<T> lu = lu_for<T>(n_);
    a_.load(pack);
    Slots odd = 0;
    for (int g = 0; g < pack.groups<T>(); ++g) {
      Rows* pivots = pivots_ + g * n_;
      odd |= Slots{lu.factor(a_.group(g), pivots, diagonal_, n_, a_.pitch(), prefetcher_)}
             << (g * w);
      if (problem_.lu.data != nullptr) {
        prefetcher_.step(lines_for<T>(n_ * n_ / 2));
        lu.complete_exchanges(a_.group(g), pivots, n_, a_.pitch());
        for (int k = 0; k < n_; ++k) a_.group(g)[k * a_.pitch() + k] = diagonal_[k];
      } else {
        Determinant<Wide<T>> product;
        for (int k = 0; k < n_; ++k) product.multiply_ordinary(diagonal_[k], pivots[k] != k);
        determinants_[g] = product;
        values_[g] = product.value();
      }
    }
    return odd;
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
  LanesMatrices<T> a_;
  Rows* pivots_;
  Wide<T>* diagonal_;
  Determinant<Wide<T>>* determinants_;
  Wide<T>* values_;

  LanesLoader<T> lu_loader_, value_loader_;
  Prefetcher prefetcher_;
};

template <class T>
class LuByRows {
 public:
  LuByRows(const LuProblem<T>& problem, Arena& arena)
      : problem_(problem),
        lu_(arena, problem.a, problem.n, problem.a.interleaved() || problem.lu.interleaved()) {}

  int jobs_in_step() const { return lu_.pack_size(); }

  void run(JobRange jobs) {
    const Batch& batch = problem_.batch;
    const auto queue = [&](Member next) {
      lu_.prefetch(prefetcher_, next);
      if (problem_.lu.data != problem_.a.stored.data)
        lu_.factors().prefetch(prefetcher_, problem_.lu.read_only(), next, jobs_in_step());
    };
    for_each_pack(batch, jobs, jobs_in_step(), prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful = lu_.prepare(Pack(batch, first, count, 0), prefetcher_);
      for_each_turn(batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        if (problem_.lu.data != nullptr) lu_.factors().store(pack, problem_.lu);
        for_each_slot(pack.live(), [&](int slot) {
          store_all_but_factors(Solo{}, problem_, pack[slot], scratch(slot));
        });
      });
    });
  }

 private:
  LuScratch<T> scratch(int slot) const {
    const Matrix<T> factors = lu_.factors()[slot];
    return {factors.data, lu_.pivots()[{0, slot}].data, factors.row_stride};
  }

  const LuProblem<T>& problem_;
  RowsLu<T> lu_;
  Prefetcher prefetcher_;
};

template <>
Needs run(const LuProblem<BOTRYS_SCALAR>& problem, JobRange jobs, std::byte* scratch) {
  using Kernels = LanesOr<FirstOf<LuInLanes<BOTRYS_SCALAR>>, FirstOf<LuByRows<BOTRYS_SCALAR>>>;
  return Kernels::run(problem, problem.n, problem.n < tuning::cpu_rows_lu_from, jobs, scratch);
}

}  // namespace botrys::detail::cpu
