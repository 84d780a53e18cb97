// The substitutions of band/gbtrf.hpp (gbtrs), with the same roundings, for bands narrow enough
// that all which one step needs of the others stays in registers. The caller feeds them one row at
// a time.
#pragma once

#include <botrys/detail/band/gbtrf.hpp>

namespace botrys::detail {

/// For at most K diagonals below the main one, and 2 K above it in U.
template <int K, class T, class Int>
class NarrowSubstitution {
 public:
  /// What a step needs of the factors, filled up with zeros.
  struct Down {
    T multipliers[K];
    Int offset;  ///< Of the pivot's row.
  };

  struct Up {
    T entries[2 * K], pivot;
  };

  /// Steps run from -K on.
  template <class F, class Pivot>
  static BOTRYS_INLINE Down down(BandShape shape, Matrix<F> a, Matrix<Pivot> pivots, int j) {
    const int below = j < 0 ? -1 : smaller(shape.below, shape.n - 1 - j);
    Down step{{}, below < 0 ? Int{} : pivots(j, 0) - (j + 1)};
    BOTRYS_UNROLL for (int t = 1; t <= K; ++t) {
      step.multipliers[t - 1] = t <= below ? a(j + t, j) : T{};
    }
    return step;
  }

  template <class F>
  static BOTRYS_INLINE Up up(BandShape shape, Matrix<F> a, int j) {
    const int above = smaller(shape.reach(), shape.n - 1 - j);
    Up step{{}, a(j, j)};
    BOTRYS_UNROLL for (int t = 1; t <= 2 * K; ++t) {
      step.entries[t - 1] = t <= above ? a(j, j + t) : T{};
    }
    return step;
  }

  /// Step j takes row j + K of the right-hand side, and gives row j of L^-1 P b.
  BOTRYS_INLINE T forward(const Down& step, T entering) {
    const T top = waiting_[0];
    T u = top;
    BOTRYS_UNROLL for (int t = 1; t <= K; ++t) {
      const T entry = t < K ? waiting_[t] : entering;
      u = select(step.offset == t, entry, u);
      waiting_[t - 1] = select(step.offset == t, top, entry);
    }
    BOTRYS_UNROLL for (int t = 0; t < K; ++t) {
      waiting_[t] = subtract_product(waiting_[t], step.multipliers[t], u);
    }
    return u;
  }

  /// Step j, from the last down, takes that row back and gives unknown j.
  template <class Divided>
  BOTRYS_INLINE T backward(const Up& step, T sum, Divided divided) {
    BOTRYS_UNROLL for (int t = 2 * K - 1; t >= 0; --t) {
      sum = subtract_product(sum, step.entries[t], known_[t]);
      if (t > 0) known_[t] = known_[t - 1];
    }
    return known_[0] = divided(sum);
  }

 private:
  T waiting_[K] = {}, known_[2 * K] = {};
};

}  // namespace botrys::detail
