// The diagonal blocks of a sparse matrix, and the preconditioner that solves by them.
#pragma once

#include <botrys/lu.hpp>
#include <botrys/sparse/validate.hpp>
#include <botrys/status.hpp>

namespace botrys {
namespace detail::sparse {

template <class M>
struct CopyBlockRow {
  using T = ValueOf<M>;

  Rows<M> a;
  Matrices<T> blocks;
  Index size;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index block = row / size, first = block * size, i = row - first;
    const Matrix<T> to = blocks[{0, block}];
    for (Index j = 0; j < size; ++j) to(i, j) = row >= a.rows && j == i ? 1 : 0;
    if (row >= a.rows) return;
    for (Index e = a.begin(row), end = a.end(row); e < end; ++e) {
      const Index j = a.indices[e] - first;
      if (j >= 0 && j < size) to(i, j) += a.values[e];
    }
  }
};

}  // namespace detail::sparse

namespace sparse {

/// Copies the diagonal blocks of a square A into `blocks`, which is (ceil(rows / size), size,
/// size). A last block that is short is filled up with the identity.
template <class Exec, detail::sparse::AnyMatrix M, detail::AnyView Blocks>
void diagonal_blocks(const Exec& exec, const M& a, const Blocks& blocks) {
  using namespace detail;
  using namespace detail::sparse;
  static_assert(rank_of<Blocks> == 3,
                "botrys::sparse::diagonal_blocks: the blocks must be (block, row, column).");
  common_scalar<typename M::values_type, Blocks>();
  const auto rows = checked_rows("diagonal_blocks", exec, a);
  const Operand to = output<Exec, 1>("blocks", blocks);
  const Index count = to.extent[Operand::inner], size = to.rows();
  if (rows.rows != rows.columns) fail("diagonal_blocks", show("A", a) + " must be square");
  if (size != to.columns() || size == 0 || count != ceil_div(rows.rows, size))
    fail("diagonal_blocks", std::to_string(count) + ' ' + show("blocks", size, to.columns()) +
                                " do not cover " + show("A", a));
  require_apart("botrys::sparse::diagonal_blocks", to_operand<0>("the values of A", a.values), to,
                false);
  for_each_index("botrys::sparse::diagonal_blocks", exec, count * size,
                 CopyBlockRow<Owned<M, Exec>>{rows, to.as<ValueOf<M>>(), size});
}

struct BlockJacobiOptions {
  Op op = Op::none;
};

/// Solves by the diagonal blocks of a matrix, which it keeps as LU factors.
template <class M>
class BlockJacobi {
  using T = detail::sparse::ValueOf<M>;
  using Device = typename M::device_type;

 public:
  template <class Exec>
  BlockJacobi(const Exec& exec, const M& a, int block_size) : rows_(a.numRows()) {
    if (block_size < 1)
      detail::sparse::fail("BlockJacobi", "the block size is " + std::to_string(block_size));
    const detail::Index blocks = detail::ceil_div<detail::Index>(rows_, block_size);
    const auto uninitialized = [](const char* label) {
      return Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label));
    };
    factors_ =
        decltype(factors_)(uninitialized("botrys::BlockJacobi"), blocks, block_size, block_size);
    pivots_ = decltype(pivots_)(uninitialized("pivots"), blocks, block_size);
    info_ = decltype(info_)(uninitialized("info"), blocks);
    update(exec, a);
  }

  /// Takes the blocks of another matrix of the same size. As the constructor does, it waits for
  /// `exec`, and throws a Failure that names the first block that is singular or not finite.
  template <class Exec>
  void update(const Exec& exec, const M& a) const {
    using namespace detail::sparse;
    if (a.numRows() != rows_)
      fail("BlockJacobi::update", show("A", a) + " must have " + std::to_string(rows_) + " rows");
    diagonal_blocks(exec, a, factors_);
    botrys::lu_factor(exec, factors_, pivots_, info_);
    throw_if_failed(exec, info_);
  }

  /// Y = op(blocks)^-1 X, for vectors or matrices. Y may be exactly X. A block's part of Y is NaN
  /// if it would not be finite.
  template <class Exec, detail::AnyView X, detail::AnyView Y>
  void apply(const Exec& exec, const X& x, const Y& y,
             const BlockJacobiOptions& options = {}) const {
    using namespace detail;
    using namespace detail::sparse;
    static_assert(rank_of<X> == rank_of<Y> && (rank_of<X> == 1 || rank_of<X> == 2),
                  "botrys::sparse::BlockJacobi: X and Y must both be vectors, or both matrices.");
    const Operand from = input<Exec, 0>("X", x), to = output<Exec, 0>("Y", y);
    if (from.rows() != rows_ || to.rows() != rows_ || from.columns() != to.columns())
      fail("BlockJacobi::apply", show("X", from.rows(), from.columns()) + " and " +
                                     show("Y", to.rows(), to.columns()) + " must be alike, with " +
                                     std::to_string(rows_) + " rows");
    require_apart("botrys::sparse::BlockJacobi::apply", from, to, true);
    const auto size = static_cast<Index>(factors_.extent(1));
    // The interchanges of a short last block stay within it, so its corner of the factors serves.
    const auto solve = [&](Index first, Index count, Index n) {
      const auto cut = [&](Operand side) {
        side.data = side.as<T>().data + first * size * side.stride[Operand::row];
        side.batch_axes = 1;
        side.extent = {1, count, n, side.columns()};
        side.stride[Operand::inner] = count == 1 ? 0 : size * side.stride[Operand::row];
        return side;
      };
      const std::pair<Index, Index> blocks(first, first + count), corner(0, n);
      SolveArguments arguments{
          SolveKind::lu,
          common_scalar<decltype(factors_), X, Y>(),
          input<Exec, 1>("LU", Kokkos::subview(factors_, blocks, corner, corner)),
          cut(from),
          cut(to),
          {},
          options.op};
      arguments.pivots = input<Exec, 1>("pivots", Kokkos::subview(pivots_, blocks, corner));
      dispatch(executor_of(exec), arguments, {});
    };
    if (rows_ >= size) solve(0, rows_ / size, size);
    if (rows_ % size != 0) solve(rows_ / size, 1, rows_ % size);
  }

 private:
  detail::Index rows_;
  Kokkos::View<T***, Kokkos::LayoutRight, Device> factors_;
  Kokkos::View<int**, Kokkos::LayoutRight, Device> pivots_;
  Kokkos::View<int*, Device> info_;
};

}  // namespace sparse
}  // namespace botrys
