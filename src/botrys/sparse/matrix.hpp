// The matrix types, and the small things that all sparse calls do with them.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <botrys/detail/core/options.hpp>
#include <botrys/detail/core/reals.hpp>
#include <stdexcept>
#include <string>

namespace botrys {
namespace sparse {

/// What from_coo returns. Any other KokkosSparse::CrsMatrix serves as well.
template <class T, class Exec = Kokkos::DefaultExecutionSpace, class Offset = int,
          class Ordinal = int>
using Matrix =
    KokkosSparse::CrsMatrix<T, Ordinal, Kokkos::Device<Exec, typename Exec::memory_space>, void,
                            Offset>;

}  // namespace sparse

namespace detail::sparse {

template <class M>
concept AnyMatrix = requires(M matrix) {
  matrix.graph.row_map;
  matrix.graph.entries;
  matrix.values;
  matrix.numCols();
};

template <class M>
using ValueOf = std::remove_const_t<typename M::value_type>;
template <class M>
using OrdinalOf = std::remove_const_t<typename M::ordinal_type>;
template <class M>
using OffsetOf = std::remove_const_t<typename M::size_type>;

/// A matrix like M that owns its arrays and may be written.
template <class M, class Exec = typename M::execution_space>
using Owned =
    KokkosSparse::CrsMatrix<ValueOf<M>, OrdinalOf<M>,
                            Kokkos::Device<Exec, typename M::memory_space>, void, OffsetOf<M>>;

template <class T, class M>
using ArrayFor = Kokkos::View<T*, typename M::device_type>;

[[noreturn]] inline void fail(const char* call, const std::string& reason) {
  throw std::invalid_argument(std::string("botrys::sparse::") + call + ": " + reason);
}

/// Throws if the output overlaps itself, or the input other than by being exactly that.
void require_apart(const char* call, Operand input, Operand output, bool may_be_same);

/// "A (3 x 4)"
inline std::string show(const char* name, Index rows, Index columns) {
  return name + (" (" + std::to_string(rows) + " x " + std::to_string(columns) + ")");
}

template <AnyMatrix M>
std::string show(const char* name, const M& a) {
  return show(name, a.numRows(), a.numCols());
}

/// Without initial values.
template <class T, class M, class Exec>
ArrayFor<T, M> allocate([[maybe_unused]] const Exec& exec, const char* label, Index size) {
  if constexpr (is_gpu<Exec>) {
    return ArrayFor<T, M>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)),
                          size);
  } else {
    return ArrayFor<T, M>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)),
                          size);
  }
}

template <class T>
struct CopyElements {
  const T* from;  ///< Null for zeros.
  T* to;

  KOKKOS_FUNCTION void operator()(Index i) const { to[i] = from == nullptr ? T{} : from[i]; }
};

template <class Exec, class T>
void copy_elements(const Exec& exec, const std::type_identity_t<T>* from, T* to, Index count) {
  for_each_index("botrys::sparse[copy]", exec, count, CopyElements<T>{from, to});
}

template <class T>
KOKKOS_INLINE_FUNCTION T conjugated_if([[maybe_unused]] bool wanted, T x) {
  if constexpr (!std::is_arithmetic_v<T>) {
    if (wanted) return Kokkos::conj(x);
  }
  return x;
}

/// The arrays of a matrix, as kernels take them.
template <class M>
struct Rows {
  Index rows, columns, count;
  const OffsetOf<M>* offsets;
  const OrdinalOf<M>* indices;
  const ValueOf<M>* values;

  KOKKOS_FUNCTION Index begin(Index row) const { return static_cast<Index>(offsets[row]); }
  KOKKOS_FUNCTION Index end(Index row) const { return static_cast<Index>(offsets[row + 1]); }

  KOKKOS_FUNCTION Index row_of(Index entry) const {
    Index low = 0;
    for (Index high = rows; high - low > 1;) {
      const Index middle = (low + high) / 2;
      (begin(middle) <= entry ? low : high) = middle;
    }
    return low;
  }
};

template <class Exec, AnyMatrix M>
Rows<Owned<M, Exec>> rows_of(const M& a) {
  check_operand<Exec, false, typename M::values_type>();
  common_scalar<typename M::values_type>();
  return {a.numRows(),
          a.numCols(),
          static_cast<Index>(a.graph.entries.extent(0)),
          a.graph.row_map.data(),
          a.graph.entries.data(),
          a.values.data()};
}

template <class M, class Offsets, class Indices, class Values>
M assemble(Index rows, Index columns, const Offsets& offsets, const Indices& indices,
           const Values& values) {
  return M("botrys::sparse", static_cast<OrdinalOf<M>>(rows), static_cast<OrdinalOf<M>>(columns),
           static_cast<OffsetOf<M>>(indices.extent(0)), values, offsets, indices);
}

/// The same arrays, under another type of matrix.
template <class To, class From>
To retyped(const From& a) {
  return assemble<To>(a.numRows(), a.numCols(), a.graph.row_map, a.graph.entries, a.values);
}

/// The arrays as a matrix that does not own them.
template <class M>
M borrowed(const Rows<M>& a) {
  const auto view = [](const auto* data, Index size) {
    using T = std::remove_cvref_t<decltype(*data)>;
    return ArrayFor<T, M>(const_cast<T*>(data), size);
  };
  return assemble<M>(a.rows, a.columns, view(a.offsets, a.offsets == nullptr ? 0 : a.rows + 1),
                     view(a.indices, a.count), view(a.values, a.count));
}

template <class M, class Exec>
M without_entries(const Exec& exec, Index rows, Index columns) {
  const auto offsets = allocate<OffsetOf<M>, M>(exec, "offsets", rows + 1);
  copy_elements(exec, nullptr, offsets.data(), rows + 1);
  return assemble<M>(rows, columns, offsets, ArrayFor<OrdinalOf<M>, M>(),
                     ArrayFor<ValueOf<M>, M>());
}

template <class M>
void require_countable(const char* call, Index entries) {
  if (static_cast<std::uint64_t>(entries) >
      static_cast<std::uint64_t>(std::numeric_limits<OffsetOf<M>>::max()))
    fail(call, std::to_string(entries) + " entries need wider offsets");
}

}  // namespace detail::sparse
}  // namespace botrys
