// A pack: up to 64 members that are loaded, worked on and stored together. In SIMD lanes they form
// groups of width<T> members.
#pragma once

#include <botrys/detail/core/doubts.hpp>
#include <botrys/detail/core/status_codes.hpp>

#include "backends/cpu/cpu.hpp"
#include "backends/cpu/prefetcher.hpp"
#include "backends/cpu/simd.hpp"

namespace botrys::detail::cpu {

/// One bit for each slot of a pack.
using Slots = std::uint64_t;

inline constexpr int max_pack = 64;

template <class F>
BOTRYS_INLINE void for_each_slot(Slots slots, F f) {
  for (; slots != 0; slots &= slots - 1) f(__builtin_ctzll(slots));
}

class Pack {
 public:
  /// Member number `sharer` of each of the `count` work items from `first_item` on.
  Pack(const Batch& batch, Index first_item, int count, Index sharer)
      : count_(count), live_(~Slots{0} >> (max_pack - count)) {
    members_[0] = batch.member(first_item, sharer);
    const Member first = members_[0], last = batch.member(first_item + count - 1, sharer);
    consecutive_ = !batch.only && first && last && last.outer == first.outer &&
                   last.inner - first.inner == count - 1;
    if (consecutive_) return;
    for (int slot = 0; slot < count; ++slot) {
      members_[slot] = batch.member(first_item + slot, sharer);
      if (members_[slot]) continue;
      live_ &= ~(Slots{1} << slot);
      members_[slot] = batch.source(first_item + slot);
    }
  }

  /// The first `count` members of a plain batch.
  explicit Pack(int count) : Pack(Batch{1, count}, 0, count, 0) {}

  int count() const { return count_; }
  template <class T>
  int groups() const {
    return ceil_div(count_, width<T>);
  }
  bool consecutive() const { return consecutive_; }

  /// The slots whose results are to be stored. All can be read.
  Slots live() const { return live_; }
  bool all_live() const { return live_ == ~Slots{0} >> (max_pack - count_); }
  void drop(Slots slots) { live_ &= ~slots; }

  /// Slots past the end repeat the last member, which fills the spare lanes with harmless work.
  BOTRYS_INLINE Member operator[](int slot) const {
    slot = smaller(slot, count_ - 1);
    return consecutive_
               ? Member{members_[0].outer, members_[0].inner + slot, members_[0].position + slot}
               : members_[slot];
  }

  /// Leaves these members to the second look, and drops them.
  void doubt(const Doubts& doubts, Slots slots) {
    for_each_slot(slots & live_, [&](int slot) { doubts.raise((*this)[slot]); });
    drop(slots);
  }

  /// Calls store() while the slots are dropped.
  template <class Store>
  BOTRYS_INLINE void without(Slots slots, Store store) {
    const Slots all = live_;
    drop(slots);
    store();
    live_ = all;
  }

  /// Leaves one column of these members to the second look, and calls store() for the others.
  template <class Store>
  BOTRYS_INLINE void store_column(const Doubts& doubts, Index column, Slots doubtful, Store store) {
    for_each_slot(doubtful & live_, [&](int slot) { doubts.raise((*this)[slot], column); });
    without(doubtful, store);
  }

  void report_success(const Statuses& info) const {
    if (info.data == nullptr) return;
    if (consecutive_ && info.interleaved() && all_live()) {
      std::memset(info[members_[0]].data, status::success, count_ * sizeof(int));
    } else {
      for_each_slot(live_, [&](int slot) { report(info, (*this)[slot], status::success); });
    }
  }

 private:
  int count_;
  Slots live_;
  bool consecutive_;
  union {  // not initialised: the usual pack sets only the first
    Member members_[max_pack];
  };
};

/// Calls work(first_item, count) for each pack of a range. Before that, queue(member) gets the
/// first member of the next pack, for the prefetcher, where that is worth it.
template <class Queue, class Work>
BOTRYS_INLINE void for_each_pack(const Batch& batch, ItemRange items, int size,
                                 Prefetcher& prefetcher, Queue queue, Work work) {
  for (Index first = items.begin; first < items.end; first += size) {
    // Members that `.only` names are queued one by one, unless they are so small that a pack has
    // many.
    const int wanted = batch.per_matrix > 1             ? 0
                       : !batch.only                    ? 1
                       : size <= Prefetcher::most_parts ? size
                                                        : 0;
    prefetcher.clear(wanted);
    for (Index item = first + size; item < smaller(first + size + wanted, items.end); ++item) {
      if (const Member member = batch.at(item)) queue(member);
    }
    if (batch.only) prefetcher.step(4 * wanted);  // for the partial lines at their ends
    work(first, static_cast<int>(smaller<Index>(size, items.end - first)));
  }
}

/// Calls f(pack) with the first members of `count` work items, then with their second ones, and so
/// on.
template <class F>
BOTRYS_INLINE void for_each_sharer(const Batch& batch, Index first_item, int count, F f) {
  for (Index sharer = 0, sharers = batch.sharers(); sharer < sharers; ++sharer) {
    Pack pack(batch, first_item, count, sharer);

    f(pack);
  }
}

/// How many members to a pack, if each takes `bytes` in lanes. Packs of whole matrices are kept
/// within the first-level cache. An interleaved operand is instead read in long runs, since each
/// of its entries is on a page of its own.
template <class T>
int pack_size(Index bytes, bool interleaved) {
  const Index budget = interleaved ? 512 * 1024 : 8 * 1024;
  const Index groups = budget / (bytes * width<T>);
  return width<T> * static_cast<int>(larger<Index>(1, smaller<Index>(groups, max_pack / width<T>)));
}

}  // namespace botrys::detail::cpu
