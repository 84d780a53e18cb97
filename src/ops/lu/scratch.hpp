// LU (getrf) of a copy of one matrix, for a team (see teams/serial_team.hpp).
#pragma once

#include <botrys/detail/lu/getrf.hpp>

namespace botrys::detail {

/// Room for A, and beside it up to 32 columns of B.
template <class T>
struct LuScratch {
  Index ld;  ///< It is odd, which keeps a column out of any one memory bank.
  T* entries;
  int* indices;  ///< 2 n of them

  BOTRYS_INLINE LuScratch(Index n, Index columns, void* memory)
      : ld(ld_for(n, columns)),
        entries(static_cast<T*>(memory)),
        indices(reinterpret_cast<int*>(entries + n * ld)) {}

  static BOTRYS_INLINE Index ld_for(Index n, Index columns) {
    return (n + larger<Index>(1, smaller<Index>(columns, 32))) | 1;
  }
  static std::size_t bytes(Index n, Index columns) {
    return n * (ld_for(n, columns) * sizeof(T) + 2 * sizeof(int));
  }

  BOTRYS_INLINE Matrix<T> from_column(Index first) const { return {entries + first, ld, 1}; }
};

/// Factors the matrix in the scratch, and returns whether the factors can be trusted.
template <class Team, class T, class Interchanged>
BOTRYS_INLINE bool factor_soundly(const Team& team, const LuScratch<T>& scratch, int n,
                                  Interchanged interchanged) {
  const Matrix<T> lu = scratch.from_column(0);
  const Eliminated eliminated = factor(team, lu, n, interchanged);
  return eliminated.status == status::success &&
         !lu_is_doubtful(team, lu, n, eliminated.largest, scratch.indices + n);
}

}  // namespace botrys::detail
