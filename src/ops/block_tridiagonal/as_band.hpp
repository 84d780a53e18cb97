// block_tridiagonal_solve: the blocks are copied into a band, some members at a time, so that rows
// can be interchanged across block rows.
#pragma once

#include "ops/block_tridiagonal/problem.hpp"

#include "backends/team/steps.hpp"
#include "ops/band/problem.hpp"
#include "runtime/call.hpp"

namespace botrys::detail {

/// The diagonals on either side of the main one that some blocks reach.
inline int block_bandwidth(int blocks, int n) { return larger(0, smaller(blocks, 2) * n - 1); }

/// The members from `first` on, with their copies in the workspace.
template <class T>
struct BlocksAsBand {
  BlockSolveProblem<T> p;  ///< With A itself in place of its factors.
  int width;
  Index first = 0;
  Matrices<T> band{}, b{}, x{};
  int* info = nullptr;

  BOTRYS_INLINE Member member(Index m) const { return p.batch.at(first + m); }
  BOTRYS_INLINE Member source(Index m) const { return member(m) ? member(m) : Member{0, 0}; }

  struct LoadBand {
    BlocksAsBand all;

    KOKKOS_FUNCTION void operator()(Index m, Index column, Index place) const {
      const BlockRows<T>& a = all.p.a;
      const int n = a.n, j = static_cast<int>(column), i = j + static_cast<int>(place) - all.width;
      const int k = i / n, side = j / n - k;
      const Blocks<const T>& blocks = side < 0 ? a.lower : side > 0 ? a.upper : a.diagonal;
      const bool stored = i >= 0 && k < a.blocks && side >= -1 && side <= 1;
      all.band[{0, m}](place, j) = stored ? blocks[k][all.source(m)](i % n, j % n) : T{};
    }
  };

  struct LoadRhs {
    BlocksAsBand all;

    KOKKOS_FUNCTION void operator()(Index m, Index j, Index i) const {
      const int n = all.p.a.n, row = static_cast<int>(i);
      all.b[{0, m}](i, j) = all.p.b[row / n][all.source(m)](row % n, j);
    }
  };

  struct Store {
    BlocksAsBand all;

    KOKKOS_FUNCTION void operator()(Index m, Index j, Index i) const {
      const Member member = all.member(m);
      if (!member) return;
      const int n = all.p.a.n, row = static_cast<int>(i);
      if (i == 0 && j == 0) report(all.p.info, member, all.info[m]);
      if (row < all.p.a.blocks * n && j < all.p.columns)
        all.p.x[row / n][member](row % n, j) = all.x[{0, m}](i, j);
    }
  };
};

/// The banded problem that decides the path. It has no operands yet.
template <class T>
BandSolveProblem<T> band_of_blocks(const BlockSolveProblem<T>& blocks) {
  const int n = blocks.a.blocks * blocks.a.n, width = block_bandwidth(blocks.a.blocks, blocks.a.n);
  BandSolveProblem<T> band{};
  band.batch = blocks.batch;
  band.a = {
      {}, {}, {}, n, width, width, false, false, blocks.op != Op::none, blocks.op == Op::adjoint};
  band.shape = {n, width, width, false};
  band.columns = blocks.columns;
  band.pivoting = true;
  return band;
}

template <class Exec, class T>
std::size_t solve_as_band(const Target<Exec>& target, const BlockSolveProblem<T>& blocks,
                          Path path) {
  using Copies = BlocksAsBand<T>;
  BandSolveProblem<T> band = band_of_blocks(blocks);
  const int n = band.shape.n, width = band.shape.below;
  const Index members = blocks.batch.size(), diagonals = 2 * Index{width} + 1,
              columns = blocks.columns, rhs = n * columns;
  const bool shared = blocks.batch.per_matrix == members;
  const Index apart = shared ? 0 : diagonals * n;
  const std::size_t each = (apart + 2 * rhs) * sizeof(T) + sizeof(int);
  const Index chunk = tuning::chunk_size(
      members, each,
      tuning::room_for_copies(tuning::workspace_budget / 4, host_threads(target.exec), each));

  Arena arena(target.workspace);
  Copies all{blocks, width};
  all.band = {arena.take<T>((chunk - 1) * apart + diagonals * n), 0, apart, 1, diagonals};
  all.b = {arena.take<T>(chunk * rhs), 0, rhs, 1, n};
  all.x = {arena.take<T>(chunk * rhs), 0, rhs, 1, n};
  all.info = arena.take<int>(chunk);
  const auto from_row = [&](int row) {
    return all.band.read_only().transposed().from_column(row).transposed();
  };
  band.a.upper = from_row(0);
  band.a.diagonal = from_row(width);
  band.a.lower = from_row(width + 1);
  band.b = all.b.read_only();
  band.x = all.x;
  band.info = {all.info, 0, 1};

  const std::string label = target.measuring() ? "" : target.for_step(name(path)).label();
  std::size_t bytes = 0;
  for (; all.first < members; all.first += chunk) {
    const Index count = smaller(chunk, members - all.first);
    const team::Steps<Exec> steps{target.exec, label, 0, count},
        matrices{target.exec, label, 0, shared ? 1 : count};
    if (!target.measuring()) {
      matrices.entries(n, diagonals, typename Copies::LoadBand{all});
      steps.entries(columns, n, typename Copies::LoadRhs{all});
    }
    band.batch = {1, count, {}, shared ? count : 1};
    divide_sharers(band.batch, wanted_items(target.exec, path), least_sharers(width, columns));
    bytes = std::max(bytes, launch(target.beyond(arena.used()), band, path));
    if (!target.measuring())
      steps.entries(larger<Index>(columns, 1), larger(n, 1), typename Copies::Store{all});
  }
  return arena.used() + bytes;
}

}  // namespace botrys::detail
