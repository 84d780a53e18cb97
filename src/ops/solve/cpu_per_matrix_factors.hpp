// One member's factors at a time, computed here or given by the caller, in the form that
// BroadcastSolve takes.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <optional>

#include "backends/cpu/copies.hpp"
#include "backends/cpu/pack.hpp"
#include "ops/lu/cpu_getrf_per_matrix.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
std::optional<PerMatrixGetrf<T>> getrf_unless_prefactored(Arena& arena,
                                                          const SolveProblem<T>& problem) {
  if (problem.factors.prefactored) return std::nullopt;
  return PerMatrixGetrf<T>(arena, problem.a, problem.n, problem.a.interleaved());
}

template <class T>
class PerMatrixFactors {
 public:
  PerMatrixFactors(Arena& arena, const SolveProblem<T>& problem)
      : problem_(problem), lu_(getrf_unless_prefactored(arena, problem)) {}

  int pack_size() const { return lu_ ? lu_->pack_size() : 1; }

  /// Returns the slots that are doubtful, or have a diagonal entry or a pivot index out of range.
  Slots prepare(const Pack& pack, Prefetcher& prefetcher) {
    if (lu_) return lu_->prepare(pack, prefetcher);
    member_ = pack[0];
    const Matrix<const int> pivots = problem_.pivots[member_];
    bool in_range = true;
    for (int k = 0; k < problem_.n; ++k) {
      if (problem_.factors.has_diagonal()) in_range &= in_safe_range(size(diagonal(k)));
      if (pivots.data != nullptr) in_range &= pivots(k, 0) >= 1 && pivots(k, 0) <= problem_.n;
    }
    return in_range ? 0 : 1;
  }

  /// Copies one slot's triangles by columns, with reciprocals on the diagonal, and its 0-based row
  /// interchanges.
  void extract(int slot, T* triangles, int ld, int* interchanges) const {
    if (lu_) return lu_->extract(slot, triangles, ld, interchanges);
    const Factors factors = problem_.factors;
    const int n = problem_.n;
    const Matrix<const T> stored = problem_.a.stored[member_];
    const Matrix<const int> pivots = problem_.pivots[member_];
    const Matrix<T> to{triangles, 1, ld};
    copy(stored, to, n, factors.shape());
    if (factors.hermitian) copy(stored.transposed(), to, n, {false, false, true});
    for (int k = 0; k < n; ++k) {
      interchanges[k] = pivots.data != nullptr ? static_cast<int>(pivots(k, 0) - 1U) : k;
      if (factors.has_diagonal()) to(k, k) = reciprocal(diagonal(k));
      if (factors.upper != TriangleKind::absent && problem_.a.conjugated != factors.hermitian)
        conjugate_all(&to(0, k), k);
      if (factors.lower != TriangleKind::absent && problem_.a.conjugated)
        conjugate_all(&to(k + 1, k), n - k - 1);
    }
  }

 private:
  T diagonal(int k) const { return factor_entry(problem_, member_, k, k); }

  static void conjugate_all(T* entries, int count) {
    for (int i = 0; is_complex<T> && i < count; ++i) entries[i] = conjugate(entries[i]);
  }

  const SolveProblem<T>& problem_;
  std::optional<PerMatrixGetrf<T>> lu_;
  Member member_;
};

}  // namespace botrys::detail::cpu
