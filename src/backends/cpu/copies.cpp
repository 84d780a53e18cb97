#include "backends/cpu/copies.hpp"

#include <botrys/detail/teams/serial_team.hpp>

namespace botrys::detail::cpu {

template <class T>
void copy(Matrix<const T> from, Matrix<T> to, int rows, int columns) {
  if (to.column_stride != 1) {
    from = from.transposed();
    to = to.transposed();
    std::swap(rows, columns);
  }
  if (to.column_stride == 1 && (from.row_stride == 1 || from.column_stride == 1)) {
    copy_to_rows(from, to, rows, columns, false, [] {});
  } else {
    SerialTeam{}.each(rows, columns, [&](Index i, Index j) { to(i, j) = from(i, j); });
  }
}

template <class T>
void copy(Matrix<const T> from, Matrix<T> to, int n, Shape shape) {
  if (shape.full()) return copy(from, to, n, n);
  for (int first = 0; first < n; first += width<T>) {
    const int size = smaller(width<T>, n - first);
    if (shape.below && first > 0) copy(from.from(first, 0), to.from(first, 0), size, first);
    if (shape.above && first > 0) copy(from.from(0, first), to.from(0, first), first, size);
    for (int i = first; i < first + size; ++i) {
      const int end = shape.above ? first + size : i + shape.diagonal;
      for (int j = shape.below ? first : i + !shape.diagonal; j < end; ++j) to(i, j) = from(i, j);
    }
  }
}

template void copy(Matrix<const BOTRYS_SCALAR>, Matrix<BOTRYS_SCALAR>, int, int);
template void copy(Matrix<const BOTRYS_SCALAR>, Matrix<BOTRYS_SCALAR>, int, Shape);

}  // namespace botrys::detail::cpu
