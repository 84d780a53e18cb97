// The sum of two sparse matrices.
#pragma once

#include <botrys/sparse/arrangement.hpp>
#include <botrys/sparse/host_sum.hpp>
#include <botrys/sparse/kept_pattern.hpp>
#include <botrys/sparse/kokkos_kernels.hpp>

namespace botrys {
namespace detail::sparse {

/// The sum where one term has no entries.
template <class M>
struct ScaleEntries {
  Rows<M> a;
  ValueOf<M> factor;
  OffsetOf<M>* offsets;
  OrdinalOf<M>* indices;
  ValueOf<M>* values;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (i <= a.rows) offsets[i] = a.count > 0 ? a.offsets[i] : 0;
    if (i >= a.count) return;
    indices[i] = a.indices[i];
    values[i] = factor * a.values[i];
  }
};

/// The pattern of a sum, and its values.
template <class Exec, class M>
class Summation {
 public:
  using T = ValueOf<M>;
  using Own = Owned<M, Exec>;

  template <class N>
  Summation(const Exec& exec, T alpha, const M& a, T beta, const N& b)
      : a_(canonical(exec, a, a, b)), b_(canonical(exec, b, a, b)) {
    compute(exec, alpha, rows_of<Exec>(a), beta, rows_of<Exec>(b), true);
  }

  Owned<M> matrix() const { return retyped<Owned<M>>(c_); }

  void compute(const Exec& exec, T alpha, const Rows<Own>& first, T beta, const Rows<Own>& second,
               bool is_new) {
    const auto a = a_.of(exec, first), b = b_.of(exec, second);
    if (a.count > 0 && b.count > 0) {
      if (is_new) require_countable<Own>("add", a.count + b.count);
      if (is_new) c_ = adder_->prepare(exec, a, b);
      return adder_->fill(exec, alpha, a, beta, b, c_);
    }
    const auto term = a.count > 0 ? a : b;
    if (is_new) {
      c_ = assemble<Own>(a.rows, a.columns, allocate<OffsetOf<M>, M>(exec, "offsets", a.rows + 1),
                         allocate<OrdinalOf<M>, M>(exec, "indices", term.count),
                         allocate<T, M>(exec, "values", term.count));
    }
    for_each_index("botrys::sparse::add", exec, std::max(term.rows + 1, term.count),
                   ScaleEntries<Own>{term, a.count > 0 ? alpha : beta,
                                     const_cast<OffsetOf<M>*>(c_.graph.row_map.data()),
                                     c_.graph.entries.data(), c_.values.data()});
  }

 private:
  using Adder = std::conditional_t<is_gpu<Exec>, kernels::GpuAdder<Own>, HostAdder<Own>>;

  template <class Term, class N>
  static Canonical<Own> canonical(const Exec& exec, const Term& term, const M& a, const N& b) {
    static_assert(std::is_same_v<Owned<N, Exec>, Own>,
                  "botrys::sparse: A and B must have the same scalar, index and offset types.");
    if (a.numRows() != b.numRows() || a.numCols() != b.numCols())
      fail("add", show("A", a) + " and " + show("B", b) + " must have the same shape");
    return {"add", exec, checked_rows("add", exec, term), Op::none};
  }

  Canonical<Own> a_, b_;
  std::shared_ptr<Adder> adder_ = std::make_shared<Adder>();
  Own c_;
};

}  // namespace detail::sparse

namespace sparse {

/// alpha A + beta B, whose pattern is found once: the union of theirs, whatever the values are.
template <class Exec, class M>
class Sum {
  using T = detail::sparse::ValueOf<M>;

 public:
  /// It waits for `exec`.
  template <class N>
  Sum(const Exec& exec, T alpha, const M& a, T beta, const N& b)
      : sum_(exec, alpha, a, beta, b),
        a_(exec, detail::sparse::rows_of<Exec>(a)),
        b_(exec, detail::sparse::rows_of<Exec>(b)) {}

  detail::sparse::Owned<M> matrix() const { return sum_.matrix(); }

  /// Overwrites the values of matrix(), from matrices with the same patterns. It waits to check
  /// those.
  template <class N>
  void refill(const Exec& exec, T alpha, const M& a, T beta, const N& b) {
    using detail::sparse::rows_of;
    const auto first = a_.operand("Sum::refill", "A", exec, rows_of<Exec>(a), matrix()),
               second = b_.operand("Sum::refill", "B", exec, rows_of<Exec>(b), matrix());
    sum_.compute(exec, alpha, first, beta, second, false);
  }

 private:
  detail::sparse::Summation<Exec, M> sum_;
  detail::sparse::KeptPattern<detail::sparse::Owned<M>> a_, b_;
};

template <class Exec, class T, class M, class U, class N>
Sum(const Exec&, T, const M&, U, const N&) -> Sum<Exec, M>;

/// alpha A + beta B. It waits for `exec`.
template <class Exec, detail::sparse::AnyMatrix M, detail::sparse::AnyMatrix N>
detail::sparse::Owned<M> add(const Exec& exec, detail::sparse::ValueOf<M> alpha, const M& a,
                             detail::sparse::ValueOf<M> beta, const N& b) {
  const detail::sparse::Summation<Exec, M> sum(exec, alpha, a, beta, b);
  exec.fence();
  return sum.matrix();
}

}  // namespace sparse
}  // namespace botrys
