// The arguments of the calls inside a kernel.
#pragma once

#include <botrys/detail/core/forms.hpp>
#include <botrys/detail/core/views.hpp>

namespace botrys {

struct ProductForm {
  Op op_a = Op::none;
  Op op_b = Op::none;
};

struct RankRule {
  /// Directions in which A is smaller than this, relative to its largest column, count as zero. A
  /// negative one stands for the default of botrys::least_squares.
  double tolerance = -1;
  int* rank = nullptr;  ///< Where each thread gets the rank.
};

struct PolarForm {
  bool rotation =
      false;  ///< As in PolarOptions. A matrix that is not real and square has a bad shape for it.
};

namespace detail::in_kernel {

/// The library's own name for a scalar.
template <class T>
struct Own {
  using Type = T;
};
template <class R>
struct Own<Kokkos::complex<R>> {
  using Type = Complex<R>;
};
template <class T>
struct Own<const T> {
  using Type = const typename Own<T>::Type;
};
template <class T>
using OwnType = typename Own<T>::Type;

template <class T>
BOTRYS_INLINE OwnType<T>& own(T& value) {
  return reinterpret_cast<OwnType<T>&>(value);
}

/// A View without its type. A vector is one column.
template <class T>
struct Argument : Matrix<T> {
  int rows, columns;

  BOTRYS_INLINE bool is(int tall, int wide) const { return rows == tall && columns == wide; }
  BOTRYS_INLINE bool square() const { return rows == columns; }
  BOTRYS_INLINE Argument<const T> input() const { return {this->read_only(), rows, columns}; }
  BOTRYS_INLINE Argument transposed_if(bool wanted) const {
    return wanted ? Argument{this->transposed(), columns, rows} : *this;
  }
};

template <class View>
BOTRYS_INLINE auto argument(const View& view) {
  static_assert(rank_of<View> == 1 || rank_of<View> == 2,
                "botrys: inside a kernel, a View must be one matrix or one vector.");
  using T = OwnType<typename View::value_type>;
  Argument<T> plain{{reinterpret_cast<T*>(view.data()), static_cast<Index>(view.stride(0)), 0},
                    static_cast<int>(view.extent(0)),
                    1};
  if constexpr (rank_of<View> == 2) {
    plain.column_stride = static_cast<Index>(view.stride(1));
    plain.columns = static_cast<int>(view.extent(1));
  }
  return plain;
}

/// For the Views that a call writes, which hold the scalar of its matrix A.
template <class A, class... Written>
inline constexpr bool checked = [] {
  static_assert(rank_of<A> == 2, "botrys: inside a kernel, a matrix must be (row, column).");
  any_common_scalar<A, Written...>();
  static_assert((!std::is_const_v<typename Written::value_type> && ...),
                "botrys: an output must not be a View of const.");
  return true;
}();

template <class T>
BOTRYS_INLINE constexpr std::size_t entries_for(std::size_t bytes) {
  return ceil_div(bytes, sizeof(T));
}

}  // namespace detail::in_kernel
}  // namespace botrys
