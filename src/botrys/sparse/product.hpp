// The product of two sparse matrices. On a GPU, Kokkos Kernels forms it on the default instance, so
// each call here waits for that as well as for `exec`.
#pragma once

#include <botrys/sparse/arrangement.hpp>
#include <botrys/sparse/host_product.hpp>
#include <botrys/sparse/kept_pattern.hpp>
#include <botrys/sparse/kokkos_kernels.hpp>

namespace botrys {
namespace sparse {

struct ProductOptions {
  Op op_a = Op::none;
  Op op_b = Op::none;
};

}  // namespace sparse

namespace detail::sparse {

/// The two factors, as the multiplier of this execution space wants them.
template <class Exec, class M>
class ProductFactors {
 public:
  using Own = Owned<M, Exec>;
  using Multiplier =
      std::conditional_t<is_gpu<Exec>, kernels::GpuMultiplier<Own>, HostMultiplier<Own>>;

  template <class N>
  ProductFactors(const Exec& exec, const M& a, const N& b,
                 const botrys::sparse::ProductOptions& options)
      : a_("product", exec, checked_rows("product", exec, checked(a, b, options)), options.op_a,
           !is_gpu<Exec>),
        b_("product", exec, checked_rows("product", exec, b), options.op_b, !is_gpu<Exec>) {}

  std::pair<Rows<Own>, Rows<Own>> of(const Exec& exec, const Rows<Own>& a,
                                     const Rows<Own>& b) const {
    return {a_.of(exec, a), b_.of(exec, b)};
  }

  /// form(a, b), unless that can have no entries.
  template <class N, class Form>
  Own unless_empty(const Exec& exec, const M& first, const N& second, Form form) const {
    const auto [a, b] = of(exec, rows_of<Exec>(first), rows_of<Exec>(second));
    Own c = a.count > 0 && b.count > 0 ? form(a, b) : Own();
    return c.values.extent(0) > 0 ? c : without_entries<Own>(exec, a.rows, b.columns);
  }

 private:
  template <class N>
  static const M& checked(const M& a, const N& b, const botrys::sparse::ProductOptions& options) {
    static_assert(std::is_same_v<Owned<N, Exec>, Own>,
                  "botrys::sparse: A and B must have the same scalar, index and offset types.");
    if ((options.op_a == Op::none ? a.numCols() : a.numRows()) !=
        (options.op_b == Op::none ? b.numRows() : b.numCols()))
      fail("product", "the inner extents of " + show("A", a) + " and " + show("B", b) +
                          " differ, with these ops");
    return a;
  }

  Canonical<Own> a_, b_;
};

}  // namespace detail::sparse

namespace sparse {

/// op_a(A) op_b(B).
template <class Exec, detail::sparse::AnyMatrix M, detail::sparse::AnyMatrix N>
detail::sparse::Owned<M> product(const Exec& exec, const M& a, const N& b,
                                 const ProductOptions& options = {}) {
  using namespace detail::sparse;
  const ProductFactors<Exec, M> factors(exec, a, b, options);
  const auto c = factors.unless_empty(exec, a, b, [&](const auto&... rows) {
    return typename ProductFactors<Exec, M>::Multiplier().multiply(exec, rows...);
  });
  exec.fence();
  return retyped<Owned<M>>(c);
}

/// The same, with a pattern that is found once.
template <class Exec, class M>
class Product {
  using Factors = detail::sparse::ProductFactors<Exec, M>;

 public:
  template <class N>
  Product(const Exec& exec, const M& a, const N& b, const ProductOptions& options = {})
      : factors_(exec, a, b, options),
        a_(exec, detail::sparse::rows_of<Exec>(a)),
        b_(exec, detail::sparse::rows_of<Exec>(b)) {
    c_ = factors_.unless_empty(
        exec, a, b, [&](const auto&... rows) { return multiplier_->prepare(exec, rows...); });
    refill(exec, a, b);
  }

  detail::sparse::Owned<M> matrix() const {
    return detail::sparse::retyped<detail::sparse::Owned<M>>(c_);
  }

  /// Overwrites the values of matrix(), from matrices with the same patterns. It waits to check
  /// those.
  template <class N>
  void refill(const Exec& exec, const M& a, const N& b) {
    using detail::sparse::rows_of;
    const auto first = a_.operand("Product::refill", "A", exec, rows_of<Exec>(a), c_),
               second = b_.operand("Product::refill", "B", exec, rows_of<Exec>(b), c_);
    const auto [left, right] = factors_.of(exec, first, second);
    if (c_.values.extent(0) > 0) multiplier_->fill(exec, left, right, c_);
  }

 private:
  Factors factors_;
  detail::sparse::KeptPattern<typename Factors::Own> a_, b_;
  std::shared_ptr<typename Factors::Multiplier> multiplier_ =
      std::make_shared<typename Factors::Multiplier>();
  typename Factors::Own c_;
};

}  // namespace sparse
}  // namespace botrys
