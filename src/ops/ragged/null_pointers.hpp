// Takes the members that have a null pointer out of a ragged call on a GPU, which must not wait to
// look at its pointers. One kernel gives them their status, and lists the rest for the call's
// kernels.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/core/options.hpp>

namespace botrys::detail {

/// For the members of one size, or some of them. It renumbers them from 0.
class NullPointerScreen {
 public:
  static constexpr int operands = 5, result = 0, info = 4;
  static constexpr Index most_members = Index{1} << 18;
  using Operands = std::array<Operand, operands>;  ///< With the result first, and `info` last.

  /// Changes the operands into those of the renumbered members.
  NullPointerScreen(Operands& all, const Operand& members, Arena& arena)
      : members_(static_cast<const Index*>(members.data)),
        count_(members.extent[Operand::inner]),
        kept_(arena.take<Index>(count_)),
        info_(all[info].as<int>()),
        result_(all[result]) {
    Index largest = 0;
    for (int k = 0; k < operands; ++k) {
      Operand& operand = all[k];
      if (!operand) continue;
      Table& table = tables_[k] = {operand.starts, arena.take<Index>(count_),
                                   k != info && operand.start_stride == 0};
      table.may_be_null = operand.empty();
      operand.starts = table.to;
      operand.extent[Operand::inner] = count_;
      if (k == info) operand.start_stride = larger<Index>(1, operand.stride[Operand::inner]);
      if (!table.holds_addresses) continue;
      operand.data = table.to;
      largest = larger(
          largest, operand.element_bytes * (operand.rows() * operand.stride[Operand::row] +
                                            operand.columns() * operand.stride[Operand::column]));
    }
    stand_in_ = arena.take<std::byte>(largest);
  }

  Index count() const { return count_; }

  /// The call's `.only`. Kernels skip an index of -1.
  Subset kept() const {
    return Subset(Operand{".only", kept_, sizeof(Index), 1, 0, {1, count_, 1, 1}, {0, 1, 0, 0}});
  }

  KOKKOS_FUNCTION void operator()(Index position) const {
    const Index member = members_[position];
    bool has_null = false;
    for (const Table& table : tables_) {
      if (table.to == nullptr) continue;
      const Index start = table.from == nullptr ? member : table.from[member];
      const bool is_null = table.holds_addresses && start == 0;
      has_null |= is_null && !table.may_be_null;
      // In the place of a member that they skip, kernels read the first.
      table.to[position] = is_null ? reinterpret_cast<Index>(stand_in_) : start;
    }
    kept_[position] = has_null ? -1 : position;
    if (!has_null) return;
    report(info_, {0, member}, status::null_pointer);
    result_.fill_with_nan(member);
  }

 private:
  /// Where each member of an operand starts; see Matrices.
  struct Table {
    const Index* from = nullptr;
    Index* to = nullptr;
    bool holds_addresses = false;
    bool may_be_null = false;
  };

  /// An operand of any scalar, as words of 32 bits.
  struct Words {
    explicit Words(const Operand& operand)
        : rows(operand.rows()),
          columns(operand.columns()),
          each(operand.element_bytes / 4),
          all(operand.as<int>()) {
      for (Index* stride : {&all.outer_stride, &all.row_stride, &all.column_stride})
        *stride *= each;
    }

    /// All bits set are a NaN in each scalar.
    KOKKOS_FUNCTION void fill_with_nan(Index member) const {
      if (all.outer_stride == 0 && all.starts[member] == 0) return;
      const Matrix<int> own = all[{0, member}];
      for (Index e = 0; e < rows * columns * each; ++e)
        (&own(e / each % rows, e / each / rows))[e % each] = -1;
    }

    Index rows, columns, each;
    Matrices<int> all;
  };

  const Index* members_;
  Index count_;
  Index* kept_;
  Statuses info_;
  Words result_;
  Table tables_[operands];
  std::byte* stand_in_;
};

}  // namespace botrys::detail
