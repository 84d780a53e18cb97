// block_tridiagonal_solve: the blocks are copied into a band, some members at a time, so that rows
// can be interchanged across block rows.
#pragma once

#include <botrys/core/band_problems.hpp>
#include <botrys/core/block_problem.hpp>

#include "dispatch/call.hpp"
#include "team/kernels.hpp"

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

  struct LoadSides {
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

template <class Exec, class T>
class BlockBandLaunch {
  using Copies = BlocksAsBand<T>;

 public:
  BlockBandLaunch(const Exec& exec, const BlockSolveProblem<T>& problem, Op op, Path path)
      : exec_(exec), problem_(problem), op_(op), path_(path) {}

  std::size_t workspace_bytes() const { return in_chunks(nullptr, nullptr); }
  void run(const char* call, std::byte* workspace) const { in_chunks(call, workspace); }

 private:
  /// Without a call's name, it only measures the workspace.
  std::size_t in_chunks(const char* call, std::byte* workspace) const {
    const int n = problem_.a.blocks * problem_.a.n,
              width = block_bandwidth(problem_.a.blocks, problem_.a.n);
    const Index members = problem_.batch.size(), diagonals = 2 * Index{width} + 1,
                columns = problem_.columns, sides = n * columns;
    const bool shared = problem_.batch.span == members;
    const Index apart = shared ? 0 : diagonals * n;
    const std::size_t each = (apart + 2 * sides) * sizeof(T) + sizeof(int);
    const Index chunk = team::chunk_size(
        members, each,
        tuning::room_for_copies(tuning::workspace_budget / 4, host_threads(exec_), each));
    Arena arena(workspace);
    Copies all{problem_, width};
    all.band = {arena.take<T>((chunk - 1) * apart + diagonals * n), 0, apart, 1, diagonals};
    all.b = {arena.take<T>(chunk * sides), 0, sides, 1, n};
    all.x = {arena.take<T>(chunk * sides), 0, sides, 1, n};
    all.info = arena.take<int>(chunk);
    const auto from_row = [&](int row) {
      return all.band.read_only().transposed().from_column(row).transposed();
    };
    BandSolveProblem<T> banded{{},
                               {from_row(0), from_row(width), from_row(width + 1), n, width, width,
                                false, false, op_ != Op::none, op_ == Op::adjoint},
                               {n, width, width, false},
                               {},
                               {},
                               all.b.read_only(),
                               all.x,
                               {all.info, 0, 1},
                               columns,
                               true};

    std::size_t bytes = 0;
    for (; all.first < members; all.first += chunk) {
      const Index count = smaller(chunk, members - all.first);
      banded.batch = {1, count, {}, shared ? count : 1};
      divide_spans(banded.batch, wanted_jobs(exec_, path_), least_turns(width, columns));
      const Launch launch(exec_, banded, path_);
      bytes = std::max(bytes, launch.workspace_bytes());
      if (call == nullptr) continue;
      const std::string label = label_of(call, path_);
      const team::Kernels<Exec> kernels{exec_, label, 0, count},
          matrices{exec_, label, 0, shared ? 1 : count};
      matrices.entries(n, diagonals, typename Copies::LoadBand{all});
      kernels.entries(columns, n, typename Copies::LoadSides{all});
      launch.run(call, workspace + arena.used());
      kernels.entries(larger<Index>(columns, 1), larger(n, 1), typename Copies::Store{all});
    }
    return arena.used() + bytes;
  }

  const Exec& exec_;
  BlockSolveProblem<T> problem_;
  Op op_;
  Path path_;
};

}  // namespace botrys::detail
