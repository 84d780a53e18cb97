// The sizes of a ragged batch, and its members grouped by them.
#pragma once

#include <botrys/detail/core/options.hpp>
#include <vector>

namespace botrys::detail {
class RaggedCall;
}

namespace botrys::ragged {

/// How the entries of each matrix follow one another.
enum class Order { column_major, row_major };

/// Made once, and used for any number of calls on execution spaces that share its memory. Making
/// one waits for the instance. Copies are cheap.
class Sizes {
 public:
  /// From a View of integers, on the host or with the matrices. A negative size throws
  /// std::invalid_argument.
  template <class Exec, detail::IntView View>
  Sizes(const Exec& exec, const View& sizes, Order order = Order::column_major) : order_(order) {
    set(detail::executor_of(exec), on_host(exec, sizes));
  }

  /// `count` matrices of one size, which is what arrays of pointers usually hold.
  template <class Exec>
  Sizes(const Exec& exec, std::int64_t count, int n, Order order = Order::column_major)
      : order_(order) {
    set(detail::executor_of(exec), uniform(count, n));
  }

  /// The same batch, of which calls take only the members with these indices.
  template <class Exec, detail::IntView View>
  Sizes only(const Exec& exec, const View& indices) const {
    Sizes some = *this;
    some.group(detail::executor_of(exec), on_host(exec, indices));
    return some;
  }

  std::int64_t count() const { return static_cast<std::int64_t>(sizes_->size()); }
  /// The length of packed matrices: the sum of the squares of the sizes.
  std::int64_t matrix_entries() const { return matrix_entries_; }
  /// The length of packed vectors: the sum of the sizes.
  std::int64_t vector_entries() const { return vector_entries_; }

 private:
  friend class detail::RaggedCall;
  using Integers = std::vector<detail::Index>;

  struct Group {
    int n;
    Subset members;
  };

  template <class Exec, class View>
  static Integers on_host(const Exec& exec, const View& view) {
    static_assert(detail::rank_of<View> == 1, "botrys: sizes and indices must be Views of rank 1.");
    const detail::Operand list = detail::to_operand<1>("a list", view);
    static_assert(sizeof(typename View::value_type) == 4 || sizeof(typename View::value_type) == 8,
                  "botrys: sizes and indices must be 32-bit or 64-bit integers.");
    constexpr bool on_host = detail::can_access<Kokkos::HostSpace, typename View::memory_space>;
    static_assert(on_host || detail::can_access<Exec, typename View::memory_space>,
                  "botrys: sizes and indices must be on the host, or where the execution space can "
                  "access them.");
    return read(detail::executor_of(exec), list, on_host);
  }

  template <class Exec>
  static Integers read(const Exec& exec, const detail::Operand& list, bool on_host);
  static Integers uniform(std::int64_t count, int n);
  template <class Exec>
  void set(const Exec& exec, Integers sizes);
  template <class Exec>
  void group(const Exec& exec, const Integers& members);

  Order order_;
  std::shared_ptr<const Integers> sizes_;
  std::int64_t matrix_entries_ = 0, vector_entries_ = 0;
  detail::HeldView matrix_starts_, vector_starts_;
  std::shared_ptr<const std::vector<Group>> groups_;  ///< From the smallest size up.
};

}  // namespace botrys::ragged
