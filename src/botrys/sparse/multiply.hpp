// A sparse matrix times a vector or a dense matrix.
#pragma once

#include <botrys/sparse/csr.hpp>
#include <botrys/sparse/host_multiply.hpp>
#include <botrys/sparse/kokkos_kernels.hpp>

namespace botrys {
namespace sparse {

struct MultiplyOptions {
  Op op = Op::none;    ///< Of A.
  Op op_x = Op::none;  ///< Of X, if that is a matrix. A GPU call then copies X, and waits.
};

}  // namespace sparse

namespace detail::sparse {

/// Whatever the caller's thread does with subnormal numbers.
template <class T>
[[gnu::noinline]] bool is_zero(const T& x) {
  const DefaultFloatingPoint floating_point;
  const volatile bool zero = x == T(0);
  return zero;
}

/// y = beta y. y is not read if beta is 0.
template <class T>
struct Rescale {
  Matrix<T> y;
  Index rows;
  T beta;

  KOKKOS_FUNCTION void operator()(Index e) const {
    T& entry = y(e % rows, e / rows);
    entry = beta == T(0) ? T(0) : beta * entry;
  }
};

template <class T>
struct CopyColumns {
  Matrix<const T> from;
  Matrix<T> to;
  Index rows;
  bool conjugated;

  KOKKOS_FUNCTION void operator()(Index e) const {
    to(e % rows, e / rows) = conjugated_if(conjugated, from(e % rows, e / rows));
  }
};

/// A View like V, on this execution space, so that few forms of Kokkos Kernels are compiled.
template <class Exec, class T, class V>
using Like = Kokkos::View<std::conditional_t<rank_of<V> == 1, T*, T**>, typename V::array_layout,
                          Kokkos::Device<Exec, typename V::memory_space>,
                          Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// `from` is op_x(X), but for its conjugation.
template <class Exec, class M, class X, class Y, class T>
void multiply_by_kokkos_kernels(const Exec& exec, T alpha, const Rows<M>& rows, const X& x,
                                const Operand& from, T beta, const Y& y,
                                const botrys::sparse::MultiplyOptions& options) {
  Like<Exec, const T, X> factor(x);
  ArrayFor<T, M> copy;
  if constexpr (rank_of<X> == 2) {
    if (options.op_x != Op::none) {
      copy = allocate<T, M>(exec, "op(X)", from.rows() * from.columns());
      Like<Exec, T, X> applied;
      if constexpr (std::is_same_v<typename X::array_layout, Kokkos::LayoutStride>) {
        applied = decltype(applied)(
            copy.data(), Kokkos::LayoutStride(from.rows(), 1, from.columns(), from.rows()));
      } else {
        applied = decltype(applied)(copy.data(), from.rows(), from.columns());
      }
      for_each_index("botrys::sparse::multiply", exec, copy.size(),
                     CopyColumns<T>{from.as<const T>()[{0, 0}],
                                    to_operand<0>("", applied).template as<T>()[{0, 0}],
                                    from.rows(), options.op_x == Op::adjoint});
      factor = applied;
    }
  }
  kernels::spmv(exec, options.op, alpha, borrowed(rows), factor, beta, Like<Exec, T, Y>(y));
  if (copy.data() != nullptr) exec.fence();
}

}  // namespace detail::sparse

namespace sparse {

/// Y = alpha op(A) op_x(X) + beta Y, for vectors or matrices. Y is not read if beta is 0. With an
/// op, threads add into Y in no fixed order.
template <class Exec, detail::sparse::AnyMatrix M, detail::AnyView X, detail::AnyView Y>
void multiply(const Exec& exec, detail::sparse::ValueOf<M> alpha, const M& a, const X& x,
              detail::sparse::ValueOf<M> beta, const Y& y, const MultiplyOptions& options = {}) {
  using namespace detail;
  using namespace detail::sparse;
  using T = ValueOf<M>;
  static_assert(rank_of<X> == rank_of<Y> && (rank_of<X> == 1 || rank_of<X> == 2),
                "botrys::sparse::multiply: X and Y must both be vectors, or both matrices.");
  common_scalar<typename M::values_type, X, Y>();
  const auto rows = rows_of<Exec>(a);
  Operand from = input<Exec, 0>("X", x);
  const Operand to = output<Exec, 0>("Y", y);
  if (options.op_x != Op::none && rank_of<X> == 1)
    fail("multiply", "X is a vector, to which no op_x applies");
  if (options.op_x != Op::none) from.transpose();
  const bool turned = options.op != Op::none;
  if (from.rows() != (turned ? rows.rows : rows.columns) ||
      to.rows() != (turned ? rows.columns : rows.rows) || from.columns() != to.columns()) {
    fail("multiply", show(turned ? "op(A)" : "A", turned ? rows.columns : rows.rows,
                          turned ? rows.rows : rows.columns) +
                         " times " + show("X", from.rows(), from.columns()) + " does not give " +
                         show("Y", to.rows(), to.columns()));
  }
  require_apart("botrys::sparse::multiply", from, to, false);
  if (to.empty()) return;
  const auto rescale = [&] {
    for_each_index("botrys::sparse::multiply", exec, to.rows() * to.columns(),
                   Rescale<T>{to.as<T>()[{0, 0}], to.rows(), beta});
  };
  if (rows.count == 0 || is_zero(alpha)) return rescale();
  if constexpr (!is_gpu<Exec>) {
    if (turned && beta != T(1)) rescale();
    HostMultiply<Owned<M, Exec>>{rows,
                                 options.op,
                                 alpha,
                                 beta,
                                 from.as<const T>()[{0, 0}],
                                 options.op_x == Op::adjoint,
                                 to.as<T>()[{0, 0}],
                                 to.columns()}
        .run(executor_of(exec));
  } else if constexpr (NarrowIndices<M> && rank_of<X> == 1) {
    if (turned && beta != T(1)) rescale();
    multiply_on_gpu(exec, options.op, alpha, to_csr(rows), from, turned ? T(1) : beta, to);
  } else {
    multiply_by_kokkos_kernels(exec, alpha, rows, x, from, beta, y, options);
  }
}

}  // namespace sparse
}  // namespace botrys
