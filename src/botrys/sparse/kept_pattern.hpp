// What a plan keeps of an operand, to make sure of the operands of its refills.
#pragma once

#include <botrys/sparse/validate.hpp>
#include <functional>

namespace botrys::detail::sparse {

template <class T>
struct Differs {
  const T *first, *second;

  KOKKOS_FUNCTION bool operator()(Index i) const { return first[i] != second[i]; }
};

/// M may be of any execution space that shares the memory of those that are used.
template <class M>
class KeptPattern {
 public:
  template <class Exec, class Own>
  KeptPattern(const Exec& exec, const Rows<Own>& a)
      : rows_(a.rows),
        columns_(a.columns),
        offsets_(copy(exec, a.offsets, a.count > 0 ? a.rows + 1 : 0)),
        indices_(copy(exec, a.indices, a.count)) {}

  /// Waits for the instance, and throws if `a` has another pattern. Returns its arrays, or copies
  /// of those that may be the result's own.
  template <class Exec, class Own, class Result>
  Rows<Own> operand(const char* call, const char* name, const Exec& exec, const Rows<Own>& a,
                    const Result& result) const {
    const auto count = static_cast<Index>(indices_.size());
    if (a.rows != rows_ || a.columns != columns_ || a.count != count) {
      fail(call, show(name, a.rows, a.columns) + " has " + std::to_string(a.count) +
                     " entries, but the plan is for " + show("one", rows_, columns_) + " with " +
                     std::to_string(count));
    }
    if (count == 0) return a;
    require_same(call, name, exec, "offset", a.offsets, offsets_);
    require_same(call, name, exec, "the column of entry", a.indices, indices_);

    const std::less<const ValueOf<M>*> before;
    const bool overlaps = before(a.values, result.values.data() + result.values.size()) &&
                          before(result.values.data(), a.values + count);
    if (overlaps) values_ = copy(exec, a.values, count);
    return {rows_,           columns_,        count,
            offsets_.data(), indices_.data(), overlaps ? values_.data() : a.values};
  }

 private:
  template <class Exec, class T>
  static ArrayFor<T, M> copy(const Exec& exec, const T* from, Index size) {
    auto to = allocate<T, M>(exec, "botrys::sparse::kept", size);
    copy_elements(exec, from, to.data(), size);
    return to;
  }

  template <class Exec, class T>
  static void require_same(const char* call, const std::string& name, const Exec& exec,
                           const char* what, const T* given, const ArrayFor<T, M>& kept) {
    const auto size = static_cast<Index>(kept.size());
    const Index i = find_first(exec, size, Differs<T>{given, kept.data()});
    if (i == size) return;
    fail(call, name + " has another pattern than the plan: " + what + ' ' + std::to_string(i) +
                   " is " + std::to_string(read_element(exec, given + i)) + ", and was " +
                   std::to_string(read_element(exec, kept.data() + i)));
  }

  Index rows_, columns_;
  ArrayFor<OffsetOf<M>, M> offsets_;
  ArrayFor<OrdinalOf<M>, M> indices_;
  mutable ArrayFor<ValueOf<M>, M> values_;
};

}  // namespace botrys::detail::sparse
