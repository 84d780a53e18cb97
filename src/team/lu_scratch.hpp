// The layout of an LuScratch in a team's working memory.
#pragma once

#include <botrys/algorithms/team_lu.hpp>
#include <cstddef>

namespace botrys::detail::team {

template <class T>
struct LuLayout {
  Index n, columns;

  /// A and up to 32 columns of B. An odd length keeps a column out of any one memory bank.
  BOTRYS_INLINE Index pitch() const {
    return (n + larger<Index>(1, smaller<Index>(columns, 32))) | 1;
  }
  BOTRYS_INLINE std::size_t bytes() const { return n * (pitch() * sizeof(T) + 2 * sizeof(int)); }

  BOTRYS_INLINE LuScratch<T> in(void* memory) const {
    T* entries = static_cast<T*>(memory);
    return {entries, reinterpret_cast<int*>(entries + n * pitch()), pitch()};
  }
};

}  // namespace botrys::detail::team
