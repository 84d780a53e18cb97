// The engine (see engine.hpp) in which a team (see teams/serial_team.hpp) works on matrices in
// memory. No sum is split among threads, so the bits do not depend on the size of the team.
#pragma once

#include <botrys/detail/expm/interleaved_engine.hpp>
#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

/// Each thread forms a square of this many rows and columns of a product.
inline constexpr Index team_tile = 4;

/// How many T a TeamEngine needs for so many slots.
BOTRYS_INLINE constexpr Index team_engine_entries(Index n, int slots) {
  const Index ld = round_up(n, team_tile);
  return slots * ld * ld + engine_vectors * ld;
}

template <class T, class Team>
class TeamEngine {
 public:
  static constexpr bool in_memory = true;
  using Entry = T;
  using Real = RealOf<T>;
  using Precision = Real;
  using Matrix = StoredMatrix<T>;

  BOTRYS_INLINE TeamEngine(const Team& team, Index n, int slots, T* memory)
      : team_(team), n_(n), ld_(round_up(n, team_tile)), memory_(memory) {
    team.each(team_engine_entries(n, slots), [&](Index i) { memory[i] = T{}; });  // for the padding
  }

  BOTRYS_INLINE void load(detail::Matrix<const T> from, Matrix& to) const {
    each([&](auto at) { to[at] = from(at.i, at.j); });
  }

  BOTRYS_INLINE void store(Matrix& from, detail::Matrix<T> to) const {
    each([&](auto at) { to(at.i, at.j) = from[at]; });
  }

  BOTRYS_INLINE Matrix matrix(int slot) const {
    return {memory_ + (engine_vectors + slot * ld_) * ld_};
  }
  BOTRYS_INLINE Real* vector(int slot) const {
    return reinterpret_cast<Real*>(memory_ + slot * ld_);
  }
  BOTRYS_INLINE int n() const { return static_cast<int>(n_); }
  BOTRYS_INLINE static Real one(int /*k*/) { return 1; }

  template <class F>
  BOTRYS_INLINE void each(F f) const {
    team_.each(n_, n_, [&](Index i, Index j) { f(at(i, j)); });
  }

  template <class F>
  BOTRYS_INLINE void each_diagonal(Matrix& a, F f) const {
    team_.each(n_, [&](Index k) { f(static_cast<int>(k), a[at(k, k)]); });
  }

  template <class F>
  BOTRYS_INLINE Real largest(F f) const {
    return largest_size(team_, n_, n_, [&](Index i, Index j) { return f(at(i, j)); });
  }

  template <class F>
  BOTRYS_INLINE Real norm(F f) const {
    return largest_size(team_, n_,
                        [&](Index j) { return sum([&](Index i) { return f(at(i, j)); }); });
  }

  template <class F>
  BOTRYS_INLINE void sums(F f, Real* rows, Real* columns) const {
    team_.each(n_, [&](Index k) {
      rows[k] = sum([&](Index j) { return f(at(k, j)); });
      columns[k] = sum([&](Index i) { return f(at(i, k)); });
    });
  }

  template <class F, class Visit>
  BOTRYS_INLINE void each_column_sum(F f, Visit visit) const {
    team_.each(n_, [&](Index j) {
      visit(static_cast<int>(j), sum([&](Index i) { return f(at(i, j)); }));
    });
  }

  BOTRYS_INLINE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    multiply(team_, n_, ld_, a.entries, b.entries, c.entries);
  }

 private:
  BOTRYS_FUNCTION __attribute__((noinline)) static void multiply(const Team& team, Index n,
                                                                 Index ld, const T* a, const T* b,
                                                                 T* c) {
    const Index tiles = ld / team_tile;
    team.each(tiles * tiles, [&](Index tile) {
      const Index row = tile / tiles * team_tile, column = tile % tiles * team_tile;
      T sums[team_tile][team_tile] = {};
      for (Index k = 0; k < n; ++k) {
        BOTRYS_UNROLL for (Index i = 0; i < team_tile; ++i) {
          BOTRYS_UNROLL for (Index j = 0; j < team_tile; ++j) {
            sums[i][j] = add_product(sums[i][j], a[(row + i) * ld + k], b[k * ld + column + j]);
          }
        }
      }
      BOTRYS_UNROLL for (Index i = 0; i < team_tile; ++i) {
        BOTRYS_UNROLL for (Index j = 0; j < team_tile; ++j) {
          c[(row + i) * ld + column + j] = sums[i][j];
        }
      }
    });
  }

  BOTRYS_INLINE RowMajorPosition<Index> at(Index i, Index j) const { return {i, j, i * ld_ + j}; }

  template <class F>
  BOTRYS_INLINE Real sum(F f) const {
    Real total = 0;
    for (Index i = 0; i < n_; ++i) total += f(i);
    return total;
  }

  const Team& team_;
  Index n_;
  Index ld_;
  T* memory_;
};

}  // namespace botrys::detail
