// The caller's factors, one member's at a time, in the form that BroadcastSolve takes.
#pragma once

#include <botrys/algorithms/team_solve.hpp>
#include <botrys/core/arena.hpp>

#include "cpu/copies.hpp"
#include "cpu/pack.hpp"

namespace botrys::detail::cpu {

template <class T>
class GivenFactors {
 public:
  GivenFactors(Arena& /*arena*/, const SolveProblem<T>& problem) : problem_(problem) {}

  static int pack_size() { return 1; }

  /// Returns 1 if a diagonal entry is out of the ordinary, or a pivot out of range.
  Slots prepare(const Pack& pack, Prefetcher& /*prefetcher*/) {
    member_ = pack[0];
    const Matrix<const int> pivots = problem_.pivots[member_];
    bool ordinary = true;
    for (int k = 0; k < problem_.n; ++k) {
      if (problem_.factors.has_diagonal()) ordinary &= is_ordinary(size(diagonal(k)));
      if (pivots.data != nullptr) ordinary &= pivots(k, 0) >= 1 && pivots(k, 0) <= problem_.n;
    }
    return ordinary ? 0 : 1;
  }

  /// As LanesFactors::extract.
  void extract(int /*slot*/, T* triangles, int pitch, int* exchanges) const {
    const Factors factors = problem_.factors;
    const int n = problem_.n;
    const Matrix<const T> stored = problem_.a.stored[member_];
    const Matrix<const int> pivots = problem_.pivots[member_];
    const Matrix<T> to{triangles, 1, pitch};
    copy(stored, to, n, factors.shape());
    if (factors.mirrored) copy(stored.transposed(), to, n, {false, false, true});
    for (int k = 0; k < n; ++k) {
      exchanges[k] = pivots.data != nullptr ? static_cast<int>(pivots(k, 0) - 1U) : k;
      if (factors.has_diagonal()) to(k, k) = reciprocal(diagonal(k));
      if (factors.upper != Sweep::absent && problem_.a.conjugated != factors.mirrored)
        conjugate_all(&to(0, k), k);
      if (factors.lower != Sweep::absent && problem_.a.conjugated)
        conjugate_all(&to(k + 1, k), n - k - 1);
    }
  }

 private:
  T diagonal(int k) const { return factor_entry(problem_, member_, k, k); }

  static void conjugate_all(T* entries, int count) {
    for (int i = 0; is_complex<T> && i < count; ++i) entries[i] = conjugate(entries[i]);
  }

  const SolveProblem<T>& problem_;
  Member member_;
};

}  // namespace botrys::detail::cpu
