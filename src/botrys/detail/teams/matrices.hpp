// Small things that a team (see serial_team.hpp) does to a matrix in memory.
#pragma once

#include <botrys/detail/core/coefficients.hpp>
#include <botrys/detail/teams/serial_team.hpp>

namespace botrys::detail {

template <class Team, class Entries>
BOTRYS_INLINE bool all_finite(const Team& team, Entries a, Index rows, Index columns,
                              Shape shape = {}) {
  if constexpr (IsSerial<Team>) {
    FiniteCheck<RealOf<std::decay_t<decltype(a(0, 0))>>> check;
    team.each(rows, columns, [&](Index i, Index j) BOTRYS_INLINED {
      if (shape.has(i, j)) check.include(a(i, j));
    });
    return check.passed();
  } else {
    return team.max(rows, columns,
                    [&](Index i, Index j) { return shape.has(i, j) && !is_finite(a(i, j)); }) == 0;
  }
}

template <class Team, class T>
BOTRYS_INLINE void fill_with_nan(const Team& team, Matrix<T> a, Index rows, Index columns,
                                 Shape shape = {}) {
  team.each(rows, columns, [&](Index i, Index j) {
    if (shape.has(i, j)) a(i, j) = not_a_number<T>();
  });
}

/// Fills with NaN each column that is not finite, and returns whether there is one.
template <class Team, class T>
BOTRYS_INLINE bool spoil_bad_columns(const Team& team, Matrix<T> x, Index rows, Index columns) {
  if (all_finite(team, x, rows, columns)) return false;
  team.each(columns, [&](Index j) {
    if (!all_finite(SerialTeam{}, x.from(0, j), rows, 1))
      fill_with_nan(SerialTeam{}, x.from(0, j), rows, 1);
  });
  return true;
}

/// The first i in [0, count) for which test(i) holds, or else count.
template <class Team, class Test>
BOTRYS_INLINE Index first_where(const Team& team, Index count, Test test) {
  return count - team.max(count, [&](Index i) { return test(i) ? count - i : 0; });
}

/// The largest of the integers f(i) from 0 up, which for a team of one may be SIMD vectors.
template <class Team, class F>
BOTRYS_INLINE auto largest_integer(const Team& team, Index count, F f) {
  using Int = decltype(f(count));
  if constexpr (IsSerial<Team>) {
    Int largest{};
    team.each(count, [&](Index i) BOTRYS_INLINED { largest = larger(largest, f(i)); });
    return largest;
  } else {
    return static_cast<Int>(team.max(count, f));
  }
}

/// Likewise over a rectangle, for scalars.
template <class Team, class F>
BOTRYS_INLINE int largest_integer(const Team& team, Index rows, Index columns, F f) {
  if constexpr (IsSerial<Team>) {
    int largest = 0;
    team.each(rows, columns,
              [&](Index i, Index j) BOTRYS_INLINED { largest = larger(largest, f(i, j)); });
    return largest;
  } else {
    return static_cast<int>(team.max(rows, columns, f));
  }
}

/// The largest of the sizes f(i) over [0, count), or f(i, j) over a rectangle; NaN if any is.
template <class Team, class F>
BOTRYS_INLINE auto largest_size(const Team& team, Index count, F f) {
  using L = Lanes<decltype(f(count))>;
  return L::from_bits(static_cast<typename L::Bits>(
      team.max(count, [&](Index i) { return Index{size_key(f(i))}; })));
}

/// For a team of one, these sizes may be SIMD vectors.
template <class Team, class F>
BOTRYS_INLINE auto largest_size(const Team& team, Index rows, Index columns, F f) {
  using Real = decltype(f(rows, columns));
  if constexpr (IsSerial<Team>) {
    Real largest{};
    team.each(rows, columns, [&](Index i, Index j) { largest = larger_size(largest, f(i, j)); });
    return largest;
  } else {
    return Lanes<Real>::from_bits(static_cast<typename Lanes<Real>::Bits>(
        team.max(rows, columns, [&](Index i, Index j) { return Index{size_key(f(i, j))}; })));
  }
}

/// to = from. Neighbouring threads go along whichever way `dense`, one of the two, is in memory.
template <class Team, class From, class T, class Dense>
BOTRYS_INLINE void copy_matrix(const Team& team, Matrix<From> from, Matrix<T> to, Index rows,
                               Index columns, Dense dense) {
  const bool turned = dense.row_stride < dense.column_stride;
  const Matrix<From> source = turned ? from.transposed() : from;
  const Matrix<T> target = turned ? to.transposed() : to;
  team.each(turned ? columns : rows, turned ? rows : columns,
            [&](Index i, Index j) { target(i, j) = source(i, j); });
}

/// Has one thread of the team call f.
template <class Team, class F>
BOTRYS_INLINE void once(const Team& team, F f) {
  team.each(1, [&](Index) { f(); });
}

/// Calls f(member) for each member that a work item serves.
template <class F>
BOTRYS_INLINE void for_each_member(const Batch& batch, Index item, F f) {
  for (Index sharer = 0; sharer < batch.sharers(); ++sharer) {
    if (const Member member = batch.member(item, sharer)) f(member);
  }
}

template <class T>
BOTRYS_INLINE void swap_values(T& x, T& y) {
  const T old = x;
  x = y;
  y = old;
}

}  // namespace botrys::detail
