// Solves by the factors of narrow bands (gbtrs) on a GPU. A thread has one right-hand side, which
// passes through a tile of shared memory in runs of rows, so that memory is read in whole lines in
// any layout. Between its two substitutions it rests in X.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include "ops/band/narrow_gbtrs.hpp"

#include <botrys/detail/gpu/division.hpp>
#include "backends/gpu/launch.hpp"

namespace botrys::detail::gpu {

/// Every column of the members at some positions of the batch.
template <class T>
struct RightHandSides {
  Batch batch;
  BandShape shape;
  Matrices<const T> lu;
  Matrices<const int> pivots;
  Matrices<const T> b;
  Matrices<T> x;
  Index columns, first, members;
  Index first_matrix;  ///< The one that the workspace starts with, or -1 if the factors are
                       ///< precomputed.
  const bool* sound;   ///< Of each matrix in the workspace.
  int* failures;       ///< Of each member that is solved in place, whose B is then lost.
  Doubts doubts;

  static constexpr int bad_x = 1, bad_b = 2;  ///< The bits of a failure.

  BOTRYS_FUNCTION bool in_place() const { return b.data == x.data; }
  BOTRYS_FUNCTION Index count() const { return members * columns; }
  BOTRYS_FUNCTION Member holder(Index position, Member member) const {
    return first_matrix < 0 ? member : Member{0, position / batch.per_matrix - first_matrix};
  }
};

/// Where all threads have `OneMatrix`, each lane of a warp reads one step of a run for all.
template <class T, int K, bool OneMatrix>
struct GbtrsKernel {
  using Substitution = NarrowSubstitution<K, T, int>;

  struct alignas(16) Step {
    union {
      typename Substitution::Down down;
      typename Substitution::Up up;
    };
    T inverse;
  };
  static constexpr int threads = 64, blocks = K <= 4 && sizeof(T) <= 8 ? 9 : 6;
  static constexpr int length = sizeof(T) == 16 ? 16 : 32, ld = length + 1;

  /// A warp's right-hand sides in one operand.
  template <class U>
  struct Place {
    U** starts;  ///< Null for a lane without one.
    Index stride;
  };

  /// Calls move(tile entry, entry in memory) for the positions of a run that exist.
  template <class U, class Move>
  static BOTRYS_DEVICE void traverse(T* tile, Place<U> place, BandShape shape, int first, int lane,
                                     Move move) {
    sync_warp();
    const auto exists = [&](int k) BOTRYS_INLINED { return first + k >= 0 && first + k < shape.n; };
    if (place.stride == 1) {
      const int k = lane % length, offset = shape.unknown(first + k);
      BOTRYS_UNROLL_BY_4 for (int rhs = lane / length; exists(k) && rhs < warp_size;
                              rhs += warp_size / length) {
        if (place.starts[rhs] != nullptr) move(tile + rhs * ld + k, place.starts[rhs] + offset);
      }
    } else if (U* start = place.starts[lane]) {
      BOTRYS_UNROLL_BY_4 for (int k = 0; k < length; ++k) {
        if (exists(k)) move(tile + lane * ld + k, start + shape.unknown(first + k) * place.stride);
      }
    }
  }

  static BOTRYS_DEVICE void run(const RightHandSides<T>& all, Index block) {
    const int thread = this_thread();
    __shared__ T tiles[threads * ld];
    __shared__ const T* b_starts[threads];
    __shared__ T* x_starts[threads];
    __shared__ Step all_steps[OneMatrix ? threads : 1];
    const int lane = thread % warp_size, warp_start = thread - lane, n = all.shape.n;
    const Index rhs = block * threads + thread, m = all.columns == 1 ? rhs : rhs / all.columns;
    const Index column = rhs - m * all.columns;
    const Member member = rhs < all.count() ? all.batch.at(all.first + m) : Member{};
    const Member holder = member ? all.holder(all.first + m, member) : Member{0, 0};
    const bool solves = member && (all.first_matrix < 0 || all.sound[holder.inner]);
    b_starts[thread] = solves ? &all.b[member](0, column) : nullptr;
    x_starts[thread] = solves ? &all.x[member](0, column) : nullptr;
    const Place<const T> b{b_starts + warp_start, all.b.row_stride};
    const Place<T> x{x_starts + warp_start, all.x.row_stride};
    T *tile = tiles + warp_start * ld, *own = tiles + thread * ld;
    const auto start_load = [&](auto place, int first) BOTRYS_INLINED {
      traverse(tile, place, all.shape, first, lane,
               [](T* staged, const T* entry) BOTRYS_INLINED { start_copy(staged, entry); });
    };
    const auto store = [&](int first) BOTRYS_INLINED {
      traverse(tile, x, all.shape, first, lane,
               [](const T* staged, T* entry) BOTRYS_INLINED { *entry = *staged; });
    };

    const Matrix<const T> a = all.shape.square(all.lu[holder]);
    const Matrix<const int> pivots = all.pivots[holder];
    Step* steps = all_steps + (OneMatrix ? warp_start : 0);
    Substitution substitution;
    bool finite_b = true, finite_x = true;
    const auto down = [&](int j) BOTRYS_INLINED {
      auto step = Substitution::down(all.shape, a, pivots, j);
      const bool valid = j < 0 || static_cast<unsigned>(step.offset) <=
                                      static_cast<unsigned>(smaller(all.shape.below, n - 1 - j));
      if (!valid) step.multipliers[0] = not_a_number<T>();
      return step;
    };
    BOTRYS_ROLLED for (int first = -length; first < n; first += length) {
      const int begin = larger(0, -K - first), end = smaller(length, n - first);
      start_load(b, first + K);
      if (OneMatrix && lane < end) steps[lane].down = down(first + lane);
      finish_warp_copies();
      BOTRYS_UNROLL_BY_4 for (int k = begin; k < end; ++k) {
        const T entering = first + k + K < n ? own[k] : T{};
        finite_b &= is_finite(entering);
        own[k] = substitution.forward(OneMatrix ? steps[k].down : down(first + k), entering);
      }
      if (first >= 0 && first + length < n) store(first);
    }
    finite_x = is_finite(substitution.forward({}, T{}));  // a bad last pivot shows only here
    BOTRYS_ROLLED for (int first = (n - 1) / length * length; first >= 0; first -= length) {
      const int end = smaller(length, n - first);
      start_load(x, first + length < n ? first : n);
      if (OneMatrix && lane < end) {
        steps[lane].up = Substitution::up(all.shape, a, first + lane);
        steps[lane].inverse = Divisor<T>::of(steps[lane].up.pivot).inverse;
      }
      finish_warp_copies();
      BOTRYS_UNROLL_BY_4 for (int k = end - 1; k >= 0; --k) {
        const auto step = OneMatrix ? steps[k].up : Substitution::up(all.shape, a, first + k);
        own[k] = substitution.backward(
            step, own[k],
            OneMatrix ? Divisor<T>{step.pivot, steps[k].inverse} : Divisor<T>::of(step.pivot));
        finite_x &= is_finite(own[k]);
      }
      store(first);
    }
    if (!member || (solves && finite_b && finite_x)) return;
    if (solves && all.in_place()) {
      atomicOr(all.failures + m, finite_b ? all.bad_x : all.bad_b);
    } else {
      all.doubts.raise(member, column);
    }
  }
};

}  // namespace botrys::detail::gpu
