// Between coordinates, compressed rows and compressed columns.
#pragma once

#include <botrys/sparse/arrangement.hpp>
#include <botrys/sparse/cusparse.hpp>
#include <botrys/sparse/kept_pattern.hpp>
#include <botrys/sparse/kokkos_kernels.hpp>
#include <climits>

namespace botrys {
namespace detail::sparse {

template <class M>
struct WriteCoordinates {
  OrdinalOf<M>*i, *j;

  KOKKOS_FUNCTION void operator()(Index e, Index row, Index column) const {
    i[e] = static_cast<OrdinalOf<M>>(row);
    j[e] = static_cast<OrdinalOf<M>>(column);
  }
};

}  // namespace detail::sparse

namespace sparse {

/// The matrix with values(e) at (i(e), j(e)). They may come in any order, and those of one place
/// are summed in the order in which they come. It waits for `exec`.
template <class Offset = int, class Exec, detail::IntView I, detail::IntView J,
          detail::AnyView Values>
auto from_coo(const Exec& exec, std::int64_t rows, std::int64_t columns, const I& i, const J& j,
              const Values& values) {
  using namespace detail;
  using namespace detail::sparse;
  static_assert(rank_of<I> == 1 && rank_of<J> == 1 && rank_of<Values> == 1,
                "botrys::sparse::from_coo: i, j and values must have one axis.");
  check_operand<Exec, false, I>();
  check_operand<Exec, false, J>();
  check_operand<Exec, false, Values>();
  common_scalar<Values>();
  const auto count = static_cast<Index>(values.extent(0));
  if (smaller(rows, columns) < 0 || larger(rows, columns) >= INT_MAX)
    fail("from_coo", show("the extents", rows, columns) + " are out of range");
  if (i.extent(0) != values.extent(0) || j.extent(0) != values.extent(0))
    fail("from_coo", "there are " + std::to_string(i.extent(0)) + " rows and " +
                         std::to_string(j.extent(0)) + " columns for " + std::to_string(count) +
                         " values");
  const Coordinates<typename I::value_type, typename J::value_type> entries{
      rows,
      columns,
      count,
      i.data(),
      j.data(),
      static_cast<Index>(i.stride(0)),
      static_cast<Index>(j.stride(0))};
  check_indices("from_coo", exec, "row", entries.i, entries.i_stride, count, rows);
  check_indices("from_coo", exec, "column", entries.j, entries.j_stride, count, columns);
  const Arrangement<Matrix<typename Values::non_const_value_type, Exec, Offset>> arrangement(
      "from_coo", exec, entries);
  arrangement.fill(exec, values.data(), values.stride(0), false);
  exec.fence();
  return arrangement.matrix();
}

template <class M>
struct Coo {
  detail::sparse::ArrayFor<detail::sparse::OrdinalOf<M>, M> i, j;
  detail::sparse::ArrayFor<detail::sparse::ValueOf<M>, M> values;
};

/// Copies of the entries, in the order in which A has them.
template <class Exec, detail::sparse::AnyMatrix M>
Coo<M> to_coo(const Exec& exec, const M& a) {
  using namespace detail::sparse;
  const auto rows = checked_rows("to_coo", exec, a);
  Coo<M> coo{allocate<OrdinalOf<M>, M>(exec, "i", rows.count),
             allocate<OrdinalOf<M>, M>(exec, "j", rows.count),
             allocate<ValueOf<M>, M>(exec, "values", rows.count)};
  for_each_entry("botrys::sparse::to_coo", exec, EntriesOf<Owned<M, Exec>, false>{rows},
                 WriteCoordinates<M>{coo.i.data(), coo.j.data()});
  copy_elements(exec, rows.values, coo.values.data(), rows.count);
  return coo;
}

/// Sorts each row by its columns, in place. A column that a row names twice stays so.
template <class Exec, detail::sparse::AnyMatrix M>
void sort(const Exec& exec, const M& a) {
  using namespace detail::sparse;
  detail::check_operand<Exec, true, typename M::values_type>();
  detail::check_operand<Exec, true, typename M::index_type>();
  const auto rows = checked_rows("sort", exec, a);
  if (rows.count == 0) return;
  if constexpr (detail::is_gpu<Exec>) {
    kernels::sort_on_gpu(exec, borrowed(rows));
  } else {
    sort_rows_on_host(exec, rows.rows, rows.offsets, a.graph.entries.data(), a.values.data());
  }
}

struct TransposeOptions {
  bool conjugate = false;
};

/// A transpose whose pattern is found once. Its rows are the compressed columns of A.
template <class M>
class Transpose {
 public:
  /// It waits for `exec`.
  template <class Exec>
  Transpose(const Exec& exec, const M& a, const TransposeOptions& options = {})
      : transposed_("transpose", exec, detail::sparse::checked_rows("transpose", exec, a),
                    options.conjugate ? Op::adjoint : Op::transpose),
        a_(exec, detail::sparse::rows_of<Exec>(a)) {
    transposed_.of(exec, detail::sparse::rows_of<Exec>(a));
  }

  const detail::sparse::Owned<M>& matrix() const { return transposed_.copy(); }

  /// Overwrites the values of matrix(), from an A with the same pattern. It waits to check that.
  template <class Exec>
  void refill(const Exec& exec, const M& a) const {
    transposed_.of(exec, a_.operand("Transpose::refill", "A", exec,
                                    detail::sparse::rows_of<Exec>(a), matrix()));
  }

 private:
  detail::sparse::Canonical<detail::sparse::Owned<M>> transposed_;
  detail::sparse::KeptPattern<detail::sparse::Owned<M>> a_;
};

/// It waits for `exec`.
template <class Exec, detail::sparse::AnyMatrix M>
detail::sparse::Owned<M> transpose(const Exec& exec, const M& a,
                                   const TransposeOptions& options = {}) {
  using namespace detail::sparse;
  const auto rows = checked_rows("transpose", exec, a);
  if constexpr (cusparse::Serves<Exec, M>) {
    if (rows.count > 0 && (std::is_arithmetic_v<ValueOf<M>> || !options.conjugate) &&
        cusparse::is_aligned(rows.values) && is_canonical(exec, rows)) {
      const auto offsets = allocate<int, M>(exec, "offsets", rows.columns + 1),
                 indices = allocate<int, M>(exec, "indices", rows.count);
      const auto values = allocate<ValueOf<M>, M>(exec, "values", rows.count);
      cusparse::transpose(exec, to_csr(rows), offsets.data(), indices.data(), values.data());
      return assemble<Owned<M>>(rows.columns, rows.rows, offsets, indices, values);
    }
  }
  const Canonical<Owned<M>> turned("transpose", exec, rows,
                                   options.conjugate ? Op::adjoint : Op::transpose);
  turned.of(exec, rows);
  exec.fence();
  return turned.copy();
}

}  // namespace sparse
}  // namespace botrys
