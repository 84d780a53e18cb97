// The order of a blocked factorisation on a Sheet, and its updates on the tensor cores.
#pragma once

#include "gpu/blocked/sheet.hpp"
#include "gpu/fragments.hpp"

namespace botrys::detail::gpu {

/// Subtracts from the rows below the panel at k the product of that panel and the 8 rows from k on.
/// If Mirrored, those rows are the panel's adjoint, and tiles above the diagonal may be left out.
template <bool Mirrored, class SomeSheet>
class Update {
  using T = typename SomeSheet::Scalar;
  static constexpr int pitch = SomeSheet::pitch;

 public:
  BOTRYS_DEVICE Update(const SomeSheet& sheet, int k) : sheet_(sheet), k_(k) {}

  /// The columns [first, end), as one of `warps`. Each takes two rows of tiles at a time.
  BOTRYS_DEVICE void columns(int first, int end, int warp, int warps) const {
    BOTRYS_ROLLED for (int i = k_ + tile_size + 2 * tile_size * warp; i < sheet_.side;
                       i += 2 * tile_size * warps) {
      const int g = sheet_.lane / 4;
      const int own = i + g / 2 + g % 2 * 4;  // neighbours would meet in a bank
      T* const row = &sheet_(own, pair());
      const int below = i + tile_size < sheet_.side
                            ? sheet_.row_start(own + tile_size) - sheet_.row_start(own)
                            : 0;
      const Fragment<T> left[2] = {negated(row + k_), negated(row + k_ + below)};
      const int last = (Mirrored ? smaller(end, i + 2 * tile_size) : end) - tile_size;
      int j = first;
      if constexpr (sizeof(T) < 16) {
        BOTRYS_ROLLED for (; j < last; j += 2 * tile_size) tiles<2>(left, row + j, below, j);
      }
      BOTRYS_ROLLED for (; j <= last; j += tile_size) tiles<1>(left, row + j, below, j);
    }
  }

 private:
  BOTRYS_DEVICE int pair() const { return sheet_.lane % 4 * 2; }

  static BOTRYS_DEVICE Fragment<T> negated(const T* two) {
    return Fragment<T>::of(scaled(-1, two[0]), scaled(-1, two[1]));
  }

  BOTRYS_DEVICE Fragment<T> right(int j) const {
    const int g = sheet_.lane / 4;
    const T* first = Mirrored ? &sheet_(j + g, k_ + pair()) : &sheet_(k_ + pair(), j + g);
    return Fragment<T>::of(conjugate_if(Mirrored, first[0]),
                           conjugate_if(Mirrored, first[Mirrored ? 1 : pitch]));
  }

  /// Where there is no tile below, the upper one is done twice.
  template <int Count>
  BOTRYS_DEVICE void tiles(const Fragment<T> (&left)[2], T* own, int below, int j) const {
    Fragment<T> sums[Count][2], rights[Count];
    const auto each_tile = [&](auto f) BOTRYS_LAMBDA {
      BOTRYS_UNROLL for (int e = 0; e < 2 * Count; ++e) {
        f(sums[e / 2][e % 2], run_at<2>(own[e / 2 * tile_size + e % 2 * below]));
      }
    };
    BOTRYS_UNROLL for (int c = 0; c < Count; ++c) rights[c] = right(j + c * tile_size);
    each_tile([](Fragment<T>& sum, const Run<T, 2> two)
                  BOTRYS_LAMBDA { sum = Fragment<T>::of(two[0], two[1]); });
    BOTRYS_UNROLL for (int c = 0; c < Count; ++c) {
      add_tile_products(sums[c][0], sums[c][1], left[0], left[1], rights[c], sheet_.lane);
    }
    each_tile([](Fragment<T>& sum, Run<T, 2>& two) BOTRYS_LAMBDA {
      two = {{sum.entry(0), sum.entry(1)}};
    });
  }

  const SomeSheet& sheet_;
  int k_;
};

/// A right-looking factorisation. While the first warp does panel(k), the others finish the update
/// by the panel before. All then do between(k).
template <bool Mirrored, class SomeSheet, class Panel, class Between>
BOTRYS_DEVICE void by_panels(const SomeSheet& sheet, Panel panel, Between between) {
  constexpr int warps = SomeSheet::warps;
  using Own = Update<Mirrored, SomeSheet>;
  BOTRYS_ROLLED for (int k = 0; k < sheet.n; k += tile_size) {
    const int next = k + tile_size;
    if (sheet.warp == 0) {
      panel(k);
    } else if (k > 0 && next < sheet.side) {
      Own(sheet, k - tile_size).columns(next, sheet.side, sheet.warp - 1, warps - 1);
    }
    sheet.sync();
    between(k);
    sheet.sync();
    Own(sheet, k).columns(next, warps == 1 ? sheet.side : next + tile_size, sheet.warp, warps);
    sheet.sync();
  }
}

/// Subtracts from the panel at k, of a mirrored factorisation, what all earlier panels owe it.
template <class SomeSheet>
BOTRYS_DEVICE void catch_up(const SomeSheet& sheet, int k) {
  using T = typename SomeSheet::Scalar;
  const int g = sheet.lane / 4, pair = sheet.lane % 4 * 2;
  const auto fragment = [](Run<T, 2> two) BOTRYS_LAMBDA { return Fragment<T>::of(two[0], two[1]); };
  T* const top = &sheet(k + g, pair);
  BOTRYS_ROLLED for (int i = k + 2 * tile_size * sheet.warp; i < sheet.side;
                     i += 2 * tile_size * SomeSheet::warps) {
    // Where there is no tile below, the upper one is done twice.
    T* const upper = &sheet(i + g, pair);
    T* const lower = i + tile_size < sheet.side ? &sheet(i + tile_size + g, pair) : upper;
    Fragment<T> sums[] = {fragment(run_at<2>(upper[k])), fragment(run_at<2>(lower[k]))};
    BOTRYS_UNROLL_BY_4 for (int j = 0; j < k; j += tile_size) {
      const Run<T, 2> right = run_at<2>(top[j]);
      add_tile_products(
          sums[0], sums[1], fragment(run_at<2>(upper[j])), fragment(run_at<2>(lower[j])),
          Fragment<T>::of(scaled(-1, conjugate(right[0])), scaled(-1, conjugate(right[1]))),
          sheet.lane);
    }
    run_at<2>(upper[k]) = {{sums[0].entry(0), sums[0].entry(1)}};
    run_at<2>(lower[k]) = {{sums[1].entry(0), sums[1].entry(1)}};
  }
}

/// The left-looking order of a mirrored factorisation. It writes each entry only twice, and its
/// loads wait for no store, which is what a sheet in the workspace needs.
template <class SomeSheet, class Panel, class Between>
BOTRYS_DEVICE void by_late_panels(const SomeSheet& sheet, Panel panel, Between between) {
  BOTRYS_ROLLED for (int k = 0; k < sheet.n; k += tile_size) {
    catch_up(sheet, k);
    sync_warp();
    if (sheet.warp == 0) panel(k);
    sheet.sync();
    between(k);
    sheet.sync();
  }
}

}  // namespace botrys::detail::gpu
