// The signs of doubt (see lu/signs.hpp) in LU factors that lie on a SharedMatrix.
#pragma once

#include "backends/gpu/shared_matrix.hpp"

namespace botrys::detail::gpu {

/// The whole block as a team (see teams/serial_team.hpp), for counts and maxima that fit in int.
template <class Shared>
struct BlockTeam {
  const Shared& smem;

  template <class F>
  BOTRYS_DEVICE void each(int count, F f) const {
    smem.each(0, count, f);
    smem.sync();
  }

  template <class F>
  BOTRYS_DEVICE int max(int count, F f) const {
    int largest = 0;
    smem.each(0, count, [&](int i) BOTRYS_INLINED { largest = larger(largest, f(i)); });
    largest = GroupMax<warp_size>{largest}.finish();
    if constexpr (Shared::warps > 1) {
      if (smem.lane == 0) smem.records->maxima[smem.warp] = largest;
      smem.sync();
      BOTRYS_UNROLL for (int warp = 0; warp < Shared::warps; ++warp) {
        largest = larger(largest, smem.records->maxima[warp]);
      }
    }
    smem.sync();
    return largest;
  }
};

/// If L is `ByPanels`, each panel of it has undergone no later panel's interchanges.
template <bool ByPanels, class Shared, class T>
BOTRYS_DEVICE bool shared_lu_is_doubtful(const Shared& smem, const Coefficients<T>& a,
                                         Member source) {
  const BlockTeam<Shared> team{smem};
  const int n = smem.n;
  short* scales = smem.records->scales;
  const auto lu = [&](int i, int j) BOTRYS_INLINED { return smem(i, j); };
  const auto interchange = [&](int first) BOTRYS_INLINED {
    if (!ByPanels || first % tile_size != 0) return;
    once(team, [&] {
      BOTRYS_ROLLED for (int k = first; k < smaller(first + tile_size, n); ++k) {
        swap_values(scales[k], scales[smem.records->indices[k] - 1]);
      }
    });
  };
  // Growth is measured against one row of A, which U begins with, before all of A is read again.
  int largest = team.max(n, [&](int j) BOTRYS_INLINED { return binade(lu(0, j)); });
  for (bool all_of_a = false; lu_is_doubtful(team, lu, n, largest, scales, interchange);
       all_of_a = true) {
    if (all_of_a) return true;
    largest =
        team.max(n * n, [&](int e) BOTRYS_INLINED { return binade(a(source, e / n, e % n)); });
  }
  return false;
}

}  // namespace botrys::detail::gpu
