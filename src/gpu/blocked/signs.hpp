// The signs of doubt (see algorithms/factor_signs.hpp) in LU factors that lie on a Sheet.
#pragma once

#include "gpu/blocked/sheet.hpp"

namespace botrys::detail::gpu {

/// The whole block as a team (see algorithms/solo.hpp), for counts and maxima that fit in int.
template <class SomeSheet>
struct SheetTeam {
  const SomeSheet& sheet;

  template <class F>
  BOTRYS_DEVICE void each(int count, F f) const {
    sheet.each(0, count, f);
    sheet.sync();
  }

  template <class F>
  BOTRYS_DEVICE int max(int count, F f) const {
    int largest = 0;
    sheet.each(0, count, [&](int i) BOTRYS_LAMBDA { largest = larger(largest, f(i)); });
    largest = GroupMax<warp_size>{largest}.finish();
    if constexpr (SomeSheet::warps > 1) {
      if (sheet.lane == 0) sheet.notes->maxima[sheet.warp] = largest;
      sheet.sync();
      BOTRYS_UNROLL for (int warp = 0; warp < SomeSheet::warps; ++warp) {
        largest = larger(largest, sheet.notes->maxima[warp]);
      }
    }
    sheet.sync();
    return largest;
  }
};

/// If L is `ByPanels`, each panel of it has undergone no later panel's interchanges.
template <bool ByPanels, class SomeSheet, class T>
BOTRYS_DEVICE bool sheet_is_doubtful(const SomeSheet& sheet, const Coefficients<T>& a,
                                     Member source) {
  const SheetTeam<SomeSheet> team{sheet};
  const int n = sheet.n;
  short* scales = sheet.notes->scales;
  const auto lu = [&](int i, int j) BOTRYS_LAMBDA { return sheet(i, j); };
  const auto interchange = [&](int first) BOTRYS_LAMBDA {
    if (!ByPanels || first % tile_size != 0) return;
    once(team, [&] {
      BOTRYS_ROLLED for (int k = first; k < smaller(first + tile_size, n); ++k) {
        exchange_values(scales[k], scales[sheet.notes->indices[k] - 1]);
      }
    });
  };
  // Growth is measured against one row of A, which U begins with, before all of A is read again.
  int largest = team.max(n, [&](int j) BOTRYS_LAMBDA { return binade(lu(0, j)); });
  for (bool all_of_a = false; lu_is_doubtful(team, lu, n, largest, scales, interchange);
       all_of_a = true) {
    if (all_of_a) return true;
    largest = team.max(n * n, [&](int e) BOTRYS_LAMBDA { return binade(a(source, e / n, e % n)); });
  }
  return false;
}

}  // namespace botrys::detail::gpu
