// Batches of square matrices of mixed sizes, and arrays of pointers. Each call does what its
// namesake in `botrys` does, on each group of members of one size, where they lie.
//
// Matrices are a View of rank 1 in which each follows the one before. Vectors and pivots are packed
// likewise; B and X may have a second axis for their columns. Any of them may instead be Pointers.
#pragma once

#include <botrys/detail/core/ragged_sizes.hpp>

namespace botrys {
namespace ragged {

/// An address for each member. The array and what it points to must be in memory that the execution
/// space can access, and outputs must not overlap; neither can be checked. A null pointer throws on
/// the host, and on a GPU gives its member the status `null_pointer`.
template <class T>
struct Pointers {
  using value_type = T;
  using non_const_value_type = std::remove_const_t<T>;

  T* const* array;
  std::int64_t count;
  int leading_dimension = 0;  ///< 0 says that each member has no gaps.
  int columns = 1;            ///< Of B and X.
};

template <class T, class... More>
Pointers(T* const*, More...) -> Pointers<T>;

/// `Sizes::only` takes the place of `.only`.
struct Options {
  Op op = Op::none;  ///< For solve, lu_solve and gemm.
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

}  // namespace ragged

namespace detail {

/// A packed View, or else an array of pointers, as one member with rows and columns.
struct RaggedOperand : Operand {
  Index pointee_bytes = 0;  ///< 0 for a View.
  int leading_dimension = 0, columns_each = 1;
};

enum class RaggedKind { solve, lu_factor, lu_solve, inverse, gemm, expm };

struct RaggedArguments {
  RaggedKind kind;
  Scalar scalar;
  RaggedOperand a{}, result{}, pivots{}, b{};  ///< The result is X, LU, or what is like them.
  Operand info{};
  Kokkos::complex<double> alpha = 1, beta = 0;
};

template <class Exec>
void dispatch(const Exec& exec, const ragged::Sizes& sizes, const RaggedArguments& arguments,
              const ragged::Options& options);

template <class Exec, bool Output, int MostAxes = 1, AnyView View>
RaggedOperand packed(const char* name, const View& view) {
  static_assert(
      rank_of<View> >= 1 && rank_of<View> <= MostAxes,
      "botrys: a packed View has rank 1, or rank 2 if it holds several right-hand sides.");
  check_operand<Exec, Output, View>();
  return {to_operand<0>(name, view)};
}

template <class Exec, bool Output, int MostAxes = 1, class T>
RaggedOperand packed(const char* name, const ragged::Pointers<T>& pointers) {
  static_assert(!Output || !std::is_const_v<T>, "botrys: an output must not be Pointers to const.");
  const Operand array{name, const_cast<T**>(pointers.array), sizeof(T*),  0,
                      1,    {1, 1, pointers.count, 1},       {0, 0, 1, 0}};
  return {array, sizeof(T), pointers.leading_dimension, MostAxes > 1 ? pointers.columns : 1};
}

template <class Exec, class A, class Result, class Info>
RaggedArguments ragged_map(RaggedKind kind, const A& a, const char* name, const Result& result,
                           const Info& info) {
  return {.kind = kind,
          .scalar = common_scalar<A, Result>(),
          .a = packed<Exec, false>("A", a),
          .result = packed<Exec, true>(name, result),
          .info = statuses<Exec, 1>(info)};
}

template <class Exec, class A, class B, class X, class Info>
RaggedArguments ragged_rhs(RaggedKind kind, const A& a, const B& b, const X& x, const Info& info) {
  return {.kind = kind,
          .scalar = common_scalar<A, B, X>(),
          .a = packed<Exec, false>("A", a),
          .result = packed<Exec, true, 2>("X", x),
          .b = packed<Exec, false, 2>("B", b),
          .info = statuses<Exec, 1>(info)};
}

template <class Exec, bool Output, class Pivots>
RaggedArguments with_pivots(RaggedArguments arguments, const Pivots& pivots) {
  static_assert(holds<Pivots, int>, "botrys: pivots must hold int.");
  arguments.pivots = packed<Exec, Output>("pivots", pivots);
  arguments.pivots.leading_dimension = 0;
  return arguments;
}

}  // namespace detail

namespace ragged {

/// To give options without `info`, pass `{}` for it.
template <class Exec, class A, class B, class X, detail::InfoArgument Info = detail::NoInfo>
void solve(const Exec& exec, const Sizes& sizes, const A& a, const B& b, const X& x,
           const Info& info = {}, const Options& options = {}) {
  using namespace detail;
  dispatch(executor_of(exec), sizes, ragged_rhs<Exec>(RaggedKind::solve, a, b, x, info), options);
}

/// In place.
template <class Exec, class A, class Pivots, detail::InfoArgument Info = detail::NoInfo>
void lu_factor(const Exec& exec, const Sizes& sizes, const A& a, const Pivots& pivots,
               const Info& info = {}, const Options& options = {}) {
  using namespace detail;
  dispatch(
      executor_of(exec), sizes,
      with_pivots<Exec, true>(ragged_map<Exec>(RaggedKind::lu_factor, a, "A", a, info), pivots),
      options);
}

template <class Exec, class LU, class Pivots, class B, class X,
          detail::InfoArgument Info = detail::NoInfo>
void lu_solve(const Exec& exec, const Sizes& sizes, const LU& lu, const Pivots& pivots, const B& b,
              const X& x, const Info& info = {}, const Options& options = {}) {
  using namespace detail;
  dispatch(executor_of(exec), sizes,
           with_pivots<Exec, false>(ragged_rhs<Exec>(RaggedKind::lu_solve, lu, b, x, info), pivots),
           options);
}

template <class Exec, class A, class X, detail::InfoArgument Info = detail::NoInfo>
void inverse(const Exec& exec, const Sizes& sizes, const A& a, const X& x, const Info& info = {},
             const Options& options = {}) {
  using namespace detail;
  dispatch(executor_of(exec), sizes, ragged_map<Exec>(RaggedKind::inverse, a, "A_inverse", x, info),
           options);
}

/// X = alpha op(A) B + beta X, where B and X are packed as those of `solve` are.
template <class Exec, class A, class B, class X>
void gemm(const Exec& exec, const Sizes& sizes, typename A::non_const_value_type alpha, const A& a,
          const B& b, typename A::non_const_value_type beta, const X& x,
          const Options& options = {}) {
  using namespace detail;
  RaggedArguments arguments = ragged_rhs<Exec>(RaggedKind::gemm, a, b, x, NoInfo{});
  arguments.alpha = alpha;
  arguments.beta = beta;
  dispatch(executor_of(exec), sizes, arguments, options);
}

template <class Exec, class A, class F, detail::InfoArgument Info = detail::NoInfo>
void expm(const Exec& exec, const Sizes& sizes, const A& a, const F& f, const Info& info = {},
          const Options& options = {}) {
  using namespace detail;
  dispatch(executor_of(exec), sizes, ragged_map<Exec>(RaggedKind::expm, a, "F", f, info), options);
}

}  // namespace ragged
}  // namespace botrys
