// Visiting and copying every entry of many matrices, at the speed of memory.
#pragma once

#include <botrys/detail/core/coefficients.hpp>
#include <botrys/detail/core/kokkos.hpp>

namespace botrys::detail::team {

/// A thread's part of a matrix: every step-th column of a rectangle. Matrices are cut so that
/// copies between rows and columns use whole lines of both.
struct Patch {
  static constexpr int most_columns = 8;

  Index row, end_row, column, end_column, step;
};

/// Calls f(m, patch) for the patches of each matrix.
template <class F, bool OnGpu>
struct EachPatch {
  F f;
  Index rows, columns;
  Index count;  ///< Of the matrices.
  bool interleaved;
  // On a GPU, a warp covers tall x step entries of so many members at a time.
  int members = OnGpu && interleaved ? 8 : 1;
  int step = OnGpu && !interleaved && columns >= 4 ? 4 : 1,
      tall = OnGpu ? 32 / step / members : 128;
  Index down = ceil_div<Index>(rows, tall),
        rectangles = down * ceil_div<Index>(columns, Patch::most_columns*step);

  static constexpr int threads = OnGpu ? 32 : 1;  ///< To a rectangle.

  Index all_threads() const { return ceil_div<Index>(count, members) * rectangles * threads; }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index rectangle = thread / threads, group = rectangle / rectangles,
                within = rectangle - group * rectangles;
    const Index m = group * members + (thread & (members - 1));
    if (m >= count) return;
    const Index across = within / down;
    const int lane = static_cast<int>(thread % threads) / members;
    const Index row = (within - across * down) * tall + lane % tall,
                first = across * Patch::most_columns * step;
    f(m, Patch{row, smaller(row + (OnGpu ? 1 : tall), rows), first + lane / tall,
               smaller(first + Patch::most_columns * step, columns), step});
  }
};

template <class F>
struct EachEntry {
  F f;

  KOKKOS_FUNCTION void operator()(Index m, Patch patch) const {
    for (Index j = patch.column; j < patch.end_column; j += patch.step) {
      for (Index i = patch.row; i < patch.end_row; ++i) f(m, i, j);
    }
  }
};

/// What is to be copied for one work item: nothing, if `to` has no data.
template <class T>
struct Transfer {
  Matrix<const T> from{};
  Matrix<T> to{};
  int* not_finite = nullptr;  ///< Is set to 1 if an entry is not.
};

template <class F, bool OnGpu>
struct CopyPatch {
  F transfer_of;
  Shape shape;

  KOKKOS_FUNCTION void operator()(Index m, Patch patch) const {
    const auto transfer = transfer_of(m);
    if (transfer.to.data == nullptr || patch.row >= patch.end_row) return;
    const bool finite = OnGpu ? copy_row(transfer, patch) : copy_columns(transfer, patch);
    if (!finite && transfer.not_finite != nullptr) *transfer.not_finite = 1;
  }

  /// All loads are under way before the first store.
  template <class T>
  KOKKOS_FUNCTION bool copy_row(const Transfer<T>& transfer, Patch patch) const {
    T entries[Patch::most_columns] = {};
    const auto each_entry = [&](auto f) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int t = 0; t < Patch::most_columns; ++t) {
        const Index j = patch.column + t * patch.step;
        if (j < patch.end_column && shape.has(patch.row, j)) f(entries[t], j);
      }
    };
    bool finite = true;
    each_entry([&](T& entry, Index j) BOTRYS_INLINED { entry = transfer.from(patch.row, j); });
    each_entry([&](T entry, Index j)
                   BOTRYS_INLINED { finite &= is_finite(transfer.to(patch.row, j) = entry); });
    return finite;
  }

  template <class T>
  KOKKOS_FUNCTION bool copy_columns(const Transfer<T>& transfer, Patch patch) const {
    FiniteCheck<RealOf<T>> check;
    for (Index j = patch.column; j < patch.end_column; ++j) {
      const Index begin = shape.above ? patch.row : larger(patch.row, j + !shape.diagonal);
      const Index end = shape.below ? patch.end_row : smaller(patch.end_row, j + shape.diagonal);
      const Matrix<const T> from = transfer.from.from(0, j);
      const Matrix<T> to = transfer.to.from(0, j);
      if (from.row_stride == 1 && to.row_stride == 1) {
        for (Index i = begin; i < end; ++i) check.include(to.data[i] = from.data[i]);
      } else {
        for (Index i = begin; i < end; ++i) check.include(to(i, 0) = from(i, 0));
      }
    }
    return check.passed();
  }
};

}  // namespace botrys::detail::team
