// The record that a kernel leaves for the second look (backends/second_look/second_look.hpp): one
// bit for each right-hand side of each member, or one for each member where the call has no
// right-hand sides.
//
// A kernel either stores a result or raises its bit. What a raised bit stands for must stay as it
// was, because the output may be the input, which the second look will read. The kernel reports
// success in either case.
#pragma once

#include <botrys/detail/core/descriptor.hpp>

namespace botrys::detail {

struct Doubts {
  using Word = unsigned;
  static constexpr int word_bits = 32;

  Word* words = nullptr;  ///< The first is 0 until a bit is raised. The bits follow it.
  Index columns = 1;      ///< The bits of a member.

  // A kernel may see a part of the call: members from some position on, each cut into `slices`
  // members of `width` columns.
  Index first = 0, slices = 1, width = columns;

  static constexpr Index words_for(Index bits) { return 1 + ceil_div<Index>(bits, word_bits); }

  BOTRYS_INLINE void raise(Member member, Index column) const {
    raise_bits(start_of(member) + column, 1);
  }

  BOTRYS_INLINE void raise(Member member) const { raise_bits(start_of(member), width); }

  /// For each member that a work item serves.
  BOTRYS_INLINE void raise(const Batch& batch, Index item) const {
    BOTRYS_ROLLED for (Index sharer = 0; sharer < batch.sharers(); ++sharer) {
      if (const Member member = batch.member(item, sharer)) raise(member);
    }
  }

  BOTRYS_INLINE bool any() const { return words[0] != 0; }

  BOTRYS_INLINE bool has(Member member, Index column) const {
    const Index bit = start_of(member) + column;
    return (words[1 + bit / word_bits] >> bit % word_bits & 1) != 0;
  }

  /// The first position in [begin, end) with a raised bit, or else one from `end` on.
  BOTRYS_INLINE Index next(Index begin, Index end) const {
    for (Index bit = begin * columns; bit < end * columns;) {
      Word rest = words[1 + bit / word_bits] >> bit % word_bits;
      if (rest != 0) {
        for (; (rest & 1) == 0; rest >>= 1) ++bit;
        return bit / columns;
      }
      bit += word_bits - bit % word_bits;
    }
    return end;
  }

 private:
  BOTRYS_INLINE Index start_of(Member member) const {
    const Index whole = slices == 1 ? member.position : member.position / slices;
    return first + whole * columns + (member.position - whole * slices) * width;
  }

  BOTRYS_INLINE void raise_bits(Index bit, Index count) const {
    set(words, 1);
    BOTRYS_ROLLED for (const Index end = bit + count; bit < end;) {
      const int offset = static_cast<int>(bit % word_bits),
                run = static_cast<int>(smaller<Index>(word_bits - offset, end - bit));
      set(words + 1 + bit / word_bits, ~Word{0} >> (word_bits - run) << offset);
      bit += run;
    }
  }

  static BOTRYS_INLINE void set(Word* word, Word bits) {
#ifdef __CUDA_ARCH__
    atomicOr(word, bits);
#else
    __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
  }
};

}  // namespace botrys::detail
