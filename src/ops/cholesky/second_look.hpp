// The second look (see backends/second_look/second_look.hpp) at a Cholesky factor (potrf). A pivot
// that cancels to its rounding error becomes zero, and so is not positive.
#pragma once

#include "backends/second_look/second_look.hpp"
#include "ops/cholesky/problem.hpp"

namespace botrys::detail {

template <class T>
class SecondLook<CholeskyProblem<T>> {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE SecondLook(const CholeskyProblem<T>& problem, Arena& arena)
      : problem_(problem), n_(problem.n), l_{arena.take<W>(Index{n_} * n_), n_, 1} {}

  int size() const { return n_; }

  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) const {
    const auto a = [stored = problem_.a[member]](Index i, Index j) {
      return i == j ? from_real<T>(real_part(stored(i, j))) : stored(i, j);
    };
    int outcome = status::not_finite;
    if (all_finite(team, a, n_, n_, lower_triangle)) {
      team.each(n_, n_, [&](Index i, Index j) { l_(i, j) = j <= i ? extend(a(i, j)) : W{}; });
      outcome = factor(team);
    }
    team.each(n_, n_, [&](Index i, Index j) {
      if (j > i) return;
      problem_.l[member](i, j) =
          outcome == status::success ? rounded<T>(l_(i, j)) : not_a_number<T>();
    });
    return outcome;
  }

 private:
  /// Right-looking, with L^H kept in the upper triangle.
  template <class Team>
  BOTRYS_INLINE int factor(const Team& team) const {
    for (int k = 0; k < n_; ++k) {
      const Extended pivot = real_part(l_(k, k));
      once(team, [] {});  // every thread has read the pivot
      if (pivot.high <= 0) return k + 1;
      const W root = from_real<W>(Lanes<Extended>::sqrt(pivot));
      team.each(n_ - k, [&](Index i) {
        l_(k + i, k) = i == 0 ? root : divide(l_(k + i, k), root);
        l_(k, k + i) = conjugate(l_(k + i, k));
      });
      rank_one_update(team, l_.from(k + 1, k + 1), l_.from(k + 1, k), l_.from(k, k + 1), n_ - k - 1,
                      n_ - k - 1, [](W entry, W l, W u) BOTRYS_INLINED {
                        return without_noise(subtract_product(entry, l, u));
                      });
    }
    return status::success;
  }

  const CholeskyProblem<T>& problem_;
  int n_;
  Matrix<W> l_;
};

}  // namespace botrys::detail
