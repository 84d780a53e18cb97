// Copies of a pack's square matrices, stored by rows. Zeros above them and to their left pad them
// to whole squares of vectors.
#pragma once

#include <botrys/detail/core/arena.hpp>

#include "backends/cpu/pack.hpp"

namespace botrys::detail::cpu {

template <class T>
class RowCopies {
 public:
  RowCopies(Arena& arena, int n, int count)
      : n_(n),
        side_(round_up(n, width<T>)),
        lead_(side_ - n),
        ld_((side_ / width<T> | 1) * width<T>),  // which spreads a column over the cache's sets
        stride_(Index{side_ | 1} * ld_),
        entries_(arena.take<T>(count * stride_)) {}

  /// Slot s of the pack is member s here.
  Matrices<T> padded() const { return {entries_, 0, stride_, ld_, 1}; }
  Matrices<T> all() const { return {entries_ + lead_ * (ld_ + 1), 0, stride_, ld_, 1}; }
  Matrix<T> operator[](int slot) const { return all()[{0, slot}]; }

  /// The slots from one on.
  RowCopies from(int slot) const {
    RowCopies rest = *this;
    rest.entries_ += slot * stride_;
    return rest;
  }

  /// The rows of padding.
  int lead() const { return lead_; }

  void load(const Coefficients<T>& from, const Pack& pack) const;
  void store(const Pack& pack, const Matrices<T>& to) const;

  /// Queues `count` members from `first` on, if their memory is dense enough to be worth it.
  void prefetch(Prefetcher& prefetcher, const Matrices<const T>& operand, Member first,
                int count) const;

 private:
  void clear(int slot, bool whole) const;
  void transform(const Coefficients<T>& from, Member member, int slot) const;

  int n_, side_, lead_, ld_;
  Index stride_;
  T* entries_;
};

}  // namespace botrys::detail::cpu
