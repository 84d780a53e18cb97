// One thread's calls on matrices whose extents the compiler knows, and that fit in its registers.
#pragma once

#include <botrys/detail/lu/getrf_fixed.hpp>
#include <botrys/in_kernel/operations.hpp>
#include <botrys/in_kernel/teams.hpp>

namespace botrys::detail::in_kernel {

/// An extent of a View that is part of its type, or else 0.
template <class View, int Axis>
inline constexpr int fixed_extent =
    Axis >= rank_of<View>    ? 1
    : View::rank_dynamic > 0 ? 0
                             : std::extent_v<typename View::data_type, Axis>;

template <class... Views>
inline constexpr bool are_fixed = ((fixed_extent<Views, 0> > 0) && ...);

template <class... Views>
inline constexpr bool fit_registers =
    are_fixed<Views...> && ((fixed_extent<Views, 0> <= 8 && fixed_extent<Views, 1> <= 8) && ...);

template <class... Views>
inline constexpr bool needs_no_workspace = [] {
  static_assert(
      are_fixed<Views...>,
      "botrys: this call needs a workspace, unless all extents are known at compile time.");
  return true;
}();

using Unrolled = OneThread<true>;

/// A copy of a View, by columns.
template <class View>
struct Copy {
  using T = OwnType<typename View::non_const_value_type>;
  static constexpr int rows = fixed_extent<View, 0>, columns = fixed_extent<View, 1>;

  T entries[rows * columns];

  template <class From>
  BOTRYS_INLINE explicit Copy(From from) {
    Unrolled{}.each(rows, columns,
                    [&](Index i, Index j) BOTRYS_INLINED { entries[j * rows + i] = from(i, j); });
  }

  template <class U>
  BOTRYS_INLINE void store(Argument<U> to) const {
    if constexpr (!std::is_const_v<U>) {
      Unrolled{}.each(rows, columns,
                      [&](Index i, Index j) BOTRYS_INLINED { to(i, j) = entries[j * rows + i]; });
    }
  }
};

/// A View that a call only reads.
template <class View>
struct Input {
  const View& view;
};

template <class View>
BOTRYS_INLINE auto argument(Input<View> input) {
  return argument(input.view).input();
}

template <class View>
struct ViewIn {
  using Type = View;
};
template <class View>
struct ViewIn<Input<View>> {
  using Type = View;
};

/// Returns f(arguments...) on copies of the Views, and stores those that are not an Input.
template <class F>
BOTRYS_INLINE int on_copies(F f) {
  return f();
}

template <class F, class First, class... Others>
BOTRYS_INLINE int on_copies(F f, const First& first, const Others&... others) {
  const auto original = argument(first);
  Copy<typename ViewIn<First>::Type> copy(original);
  const Argument<std::remove_pointer_t<decltype(original.data)>> own{
      {copy.entries, 1, copy.rows}, copy.rows, copy.columns};
  const int outcome =
      on_copies([&](auto... rest) BOTRYS_INLINED { return f(own, rest...); }, others...);
  copy.store(original);
  return outcome;
}

/// Returns f(team, arguments...). Where it can, that is on copies, which leaves the caller's own
/// small arrays in registers. `Small` is the team for those.
template <class Small, class F, class... Views>
BOTRYS_INLINE int by_one_thread(F f, const Views&... views) {
  if constexpr (fit_registers<typename ViewIn<Views>::Type...>) {
    return on_copies([&](auto... arguments) BOTRYS_INLINED { return f(Small{}, arguments...); },
                     views...);
  } else {
    return f(CallerThread{}, argument(views)...);
  }
}

/// The factors of op(A). Unless they are `in_range`, the team algorithm must decide.
template <class A>
struct FixedFactors {
  using T = typename Copy<A>::T;
  static constexpr int n = Copy<A>::rows;
  using Lu = FixedLu<T, n, true>;

  Copy<A> lu;
  T diagonal[n];
  int pivots[n];
  bool in_range;

  BOTRYS_INLINE explicit FixedFactors(const A& a, Op op = Op::none)
      : lu([op, stored = argument(a)](Index i, Index j) BOTRYS_INLINED {
          return op == Op::none ? stored(i, j) : conjugate_if(op == Op::adjoint, stored(j, i));
        }) {
    // A pivot has at most n terms, each at most twice the largest entry above it.
    constexpr int gap = LimitsFor<T>{n}.noise() - ceil_log2(n) - 1;
    const auto signs = Lu::factor(lu.entries, pivots, diagonal, gap, [](int) {});
    in_range = (signs.unsafe | signs.suspect) == 0;
  }

  /// Stores the solution for the columns from(i, j), if it is finite.
  template <class X, class From>
  BOTRYS_INLINE bool solve(From from, const X& to) const {
    Copy<X> x(from);
    bool finite = in_range;
    Unrolled{}.each(x.columns, [&](Index j) BOTRYS_INLINED {
      Lu::solve(lu.entries, pivots, x.entries + j * n);
      finite &= detail::is_finite(x.entries[j * n]);
    });
    if (finite) x.store(argument(to));
    return finite;
  }

  template <class Pivots>
  BOTRYS_INLINE bool store(const A& a, const Pivots& rows) {
    if (!in_range) return false;
    Lu::complete_interchanges(lu.entries, pivots);
    BOTRYS_UNROLL for (int k = 0; k < n; ++k) {
      lu.entries[k * n + k] = diagonal[k];
      rows(k) = pivots[k] + 1;
    }
    lu.store(argument(a));
    return true;
  }

  BOTRYS_INLINE Determinant<T> determinant() const {
    Determinant<T> product;
    BOTRYS_UNROLL for (int k = 0; k < n; ++k) {
      product.multiply_in_range(diagonal[k], pivots[k] != k);
    }
    return product;
  }
};

/// Whether A is square, the others have as many rows, and all fit in registers.
template <class A, class... Others>
inline constexpr bool has_fixed_factors = fit_registers<A, Others...>&& fixed_extent<A, 1> ==
                                              fixed_extent<A, 0> &&
                                          ((fixed_extent<Others, 0> == fixed_extent<A, 0>)&&...);

/// Workspace on the stack.
template <class T, std::size_t Entries>
struct LocalWorkspace {
  OwnType<T> entries[Entries];

  BOTRYS_INLINE Argument<OwnType<T>> argument() { return {{entries, 1, 0}, Entries, 1}; }
};

template <class A>
BOTRYS_INLINE int fixed_expm(const A& view) {
  using T = typename Copy<A>::T;
  constexpr int n = Copy<A>::rows;
  Copy<A> copy(argument(view).transposed());
  T matrices[engine_matrices * n * n];
  RealOf<T> vectors[engine_vectors * n] = {};
  InterleavedEngine<T, FixedSize<n>> engine{{}, matrices, vectors};
  StoredMatrix<T> a{copy.entries};
  const int outcome = exponentiate(engine, a);
  copy.store(argument(view).transposed_if(true));
  return outcome;
}

}  // namespace botrys::detail::in_kernel
