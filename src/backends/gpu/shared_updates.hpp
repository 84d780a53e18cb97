// The order of a blocked factorisation on a SharedMatrix, and its updates on the tensor cores.
#pragma once

#include "backends/gpu/fragments.hpp"
#include "backends/gpu/shared_matrix.hpp"

namespace botrys::detail::gpu {

/// Subtracts from the rows below the panel at k the product of that panel and the 8 rows from k on.
/// If Hermitian, those rows are the panel's adjoint, and tiles above the diagonal may be left out.
template <bool Hermitian, class Shared>
class Update {
  using T = typename Shared::Scalar;
  static constexpr int ld = Shared::ld;

 public:
  BOTRYS_DEVICE Update(const Shared& smem, int k) : smem_(smem), k_(k) {}

  /// The columns [first, end), as one of `warps`. Each takes two rows of tiles at a time.
  BOTRYS_DEVICE void columns(int first, int end, int warp, int warps) const {
    BOTRYS_ROLLED for (int i = k_ + tile_size + 2 * tile_size * warp; i < smem_.side;
                       i += 2 * tile_size * warps) {
      const int g = smem_.lane / 4;
      const int own = i + g / 2 + g % 2 * 4;  // neighbours would meet in a bank
      T* const row = &smem_(own, pair());
      const int below =
          i + tile_size < smem_.side ? smem_.row_start(own + tile_size) - smem_.row_start(own) : 0;
      const Fragment<T> left[2] = {negated(row + k_), negated(row + k_ + below)};
      const int last = (Hermitian ? smaller(end, i + 2 * tile_size) : end) - tile_size;
      int j = first;
      if constexpr (sizeof(T) < 16) {
        BOTRYS_ROLLED for (; j < last; j += 2 * tile_size) tiles<2>(left, row + j, below, j);
      }
      BOTRYS_ROLLED for (; j <= last; j += tile_size) tiles<1>(left, row + j, below, j);
    }
  }

 private:
  BOTRYS_DEVICE int pair() const { return smem_.lane % 4 * 2; }

  static BOTRYS_DEVICE Fragment<T> negated(const T* two) {
    return Fragment<T>::of(scaled(-1, two[0]), scaled(-1, two[1]));
  }

  BOTRYS_DEVICE Fragment<T> right(int j) const {
    const int g = smem_.lane / 4;
    const T* first = Hermitian ? &smem_(j + g, k_ + pair()) : &smem_(k_ + pair(), j + g);
    return Fragment<T>::of(conjugate_if(Hermitian, first[0]),
                           conjugate_if(Hermitian, first[Hermitian ? 1 : ld]));
  }

  /// Where there is no tile below, the upper one is done twice.
  template <int Count>
  BOTRYS_DEVICE void tiles(const Fragment<T> (&left)[2], T* own, int below, int j) const {
    Fragment<T> sums[Count][2], rights[Count];
    const auto each_tile = [&](auto f) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int e = 0; e < 2 * Count; ++e) {
        f(sums[e / 2][e % 2], run_at<2>(own[e / 2 * tile_size + e % 2 * below]));
      }
    };
    BOTRYS_UNROLL for (int c = 0; c < Count; ++c) rights[c] = right(j + c * tile_size);
    each_tile([](Fragment<T>& sum, const Run<T, 2> two)
                  BOTRYS_INLINED { sum = Fragment<T>::of(two[0], two[1]); });
    BOTRYS_UNROLL for (int c = 0; c < Count; ++c) {
      add_tile_products(sums[c][0], sums[c][1], left[0], left[1], rights[c], smem_.lane);
    }
    each_tile([](Fragment<T>& sum, Run<T, 2>& two) BOTRYS_INLINED {
      two = {{sum.entry(0), sum.entry(1)}};
    });
  }

  const Shared& smem_;
  int k_;
};

/// A right-looking factorisation. While the first warp does panel(k), the others finish the update
/// by the panel before. All then do between(k).
template <bool Hermitian, class Shared, class Panel, class Between>
BOTRYS_DEVICE void by_panels(const Shared& smem, Panel panel, Between between) {
  constexpr int warps = Shared::warps;
  using Own = Update<Hermitian, Shared>;
  BOTRYS_ROLLED for (int k = 0; k < smem.n; k += tile_size) {
    const int next = k + tile_size;
    if (smem.warp == 0) {
      panel(k);
    } else if (k > 0 && next < smem.side) {
      Own(smem, k - tile_size).columns(next, smem.side, smem.warp - 1, warps - 1);
    }
    smem.sync();
    between(k);
    smem.sync();
    Own(smem, k).columns(next, warps == 1 ? smem.side : next + tile_size, smem.warp, warps);
    smem.sync();
  }
}

/// Subtracts from the panel at k, of a Hermitian factorisation, the updates by all earlier panels.
template <class Shared>
BOTRYS_DEVICE void catch_up(const Shared& smem, int k) {
  using T = typename Shared::Scalar;
  const int g = smem.lane / 4, pair = smem.lane % 4 * 2;
  const auto fragment = [](Run<T, 2> two)
                            BOTRYS_INLINED { return Fragment<T>::of(two[0], two[1]); };
  T* const top = &smem(k + g, pair);
  BOTRYS_ROLLED for (int i = k + 2 * tile_size * smem.warp; i < smem.side;
                     i += 2 * tile_size * Shared::warps) {
    // Where there is no tile below, the upper one is done twice.
    T* const upper = &smem(i + g, pair);
    T* const lower = i + tile_size < smem.side ? &smem(i + tile_size + g, pair) : upper;
    Fragment<T> sums[] = {fragment(run_at<2>(upper[k])), fragment(run_at<2>(lower[k]))};
    BOTRYS_UNROLL_BY_4 for (int j = 0; j < k; j += tile_size) {
      const Run<T, 2> right = run_at<2>(top[j]);
      add_tile_products(
          sums[0], sums[1], fragment(run_at<2>(upper[j])), fragment(run_at<2>(lower[j])),
          Fragment<T>::of(scaled(-1, conjugate(right[0])), scaled(-1, conjugate(right[1]))),
          smem.lane);
    }
    run_at<2>(upper[k]) = {{sums[0].entry(0), sums[0].entry(1)}};
    run_at<2>(lower[k]) = {{sums[1].entry(0), sums[1].entry(1)}};
  }
}

/// The left-looking order of a Hermitian factorisation. It writes each entry only twice, and its
/// loads wait for no store, which is what a shared matrix in the workspace needs.
template <class Shared, class Panel, class Between>
BOTRYS_DEVICE void by_late_panels(const Shared& smem, Panel panel, Between between) {
  BOTRYS_ROLLED for (int k = 0; k < smem.n; k += tile_size) {
    catch_up(smem, k);
    sync_warp();
    if (smem.warp == 0) panel(k);
    smem.sync();
    between(k);
    smem.sync();
  }
}

}  // namespace botrys::detail::gpu
