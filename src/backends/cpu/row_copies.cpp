#include "backends/cpu/row_copies.hpp"

#include "backends/cpu/copies.hpp"

namespace botrys::detail::cpu {
namespace {

/// Row i of each member from `first` on, as the rows of one matrix.
template <class T>
Matrix<T> like_rows(const Matrices<T>& operand, Member first, int i) {
  return {&operand[first](i, 0), operand.inner_stride, operand.column_stride};
}

}  // namespace

template <class T>
void RowCopies<T>::clear(int slot, bool whole) const {
  const Matrix<T> a = padded()[{0, slot}];
  for (int i = lead_; i < side_ && lead_ > 0; ++i) store_wide(&a(i, 0), Wide<T>{}, width<T>);
  std::memset(a.data, 0, sizeof(T) * (whole ? side_ : lead_) * ld_);
}

template <class T>
void RowCopies<T>::transform(const Coefficients<T>& from, Member member, int slot) const {
  constexpr int w = width<T>;
  const Matrix<T> a = padded()[{0, slot}];
  const T gamma = from.gamma_of(member);
  for (int i = lead_; i < side_; ++i) {
    const T diagonal = from.transform(a(i, i), gamma, true);
    for (int j = 0; j < side_; j += w) {
      const Wide<T> entries = load_wide(&a(i, j), w);
      store_wide(&a(i, j), from.transform(entries, convert<Wide<T>>(gamma), false), w);
    }
    a(i, i) = diagonal;
  }
}

template <class T>
void RowCopies<T>::load(const Coefficients<T>& from, const Pack& pack) const {
  const Sparsity& pattern = from.sparsity;
  const bool together = !pattern && from.interleaved() && pack.consecutive();
  const auto copy_in = [&](Matrix<const T> source, Matrix<T> target, int rows) {
    const int head = lead_ > 0 ? width<T> - lead_ : 0;  // after which the stores are aligned
    if (head > 0) copy(source, target, rows, head);
    copy(source.from(0, head), target.from(0, head), rows, n_ - head);
  };
  for (int slot = 0; slot < pack.count(); ++slot) {
    const Matrix<const T> source = from.stored[pack[slot]];
    clear(slot, pattern.offsets != nullptr);
    for (int e = 0; e < pattern.count; ++e)
      (*this)[slot](pattern.places[2 * e], pattern.places[2 * e + 1]) = source(e, 0);
    if (!pattern && !together) copy_in(source, (*this)[slot], n_);
  }
  for (int i = 0; together && i < n_; ++i)
    copy_in(like_rows(from.stored, pack[0], i), like_rows(all(), {0, 0}, i), pack.count());
  for (int slot = 0; from.transforms() && slot < pack.count(); ++slot)
    transform(from, pack[slot], slot);
}

template <class T>
void RowCopies<T>::store(const Pack& pack, const Matrices<T>& to) const {
  if (to.interleaved() && pack.consecutive() && pack.all_live()) {
    for (int i = 0; i < n_; ++i)
      copy(like_rows(all().read_only(), {0, 0}, i), like_rows(to, pack[0], i), pack.count(), n_);
  } else {
    for_each_slot(pack.live(),
                  [&](int slot) { copy((*this)[slot].read_only(), to[pack[slot]], n_, n_); });
  }
}

template <class T>
void RowCopies<T>::prefetch(Prefetcher& prefetcher, const Matrices<const T>& operand, Member first,
                            int count) const {
  constexpr Index bytes = sizeof(T);
  const Index entries = Index{n_} * n_, near = smaller(operand.row_stride, operand.column_stride);
  if (prefetcher.add_members(operand, first, count, entries)) return;
  if (operand.inner_stride > 1 && operand.row_stride + operand.column_stride == n_ + 1) {
    prefetcher.add(operand[first].data, entries * bytes, count, operand.inner_stride * bytes);
  } else if (operand.interleaved() &&
             operand.row_stride + operand.column_stride == (n_ + 1) * near) {
    prefetcher.add(operand[first].data, count * bytes, entries, near * bytes);
  }
}

template class RowCopies<BOTRYS_SCALAR>;

}  // namespace botrys::detail::cpu
