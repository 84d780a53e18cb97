// An engine (see engine.hpp) over another, in which each matrix carries its derivative along one
// direction. The exponential is products, and steps that are linear in its matrices. So those steps
// apply to the derivatives as they are, and only the values take part in decisions.
#pragma once

#include <botrys/detail/expm/engine.hpp>

namespace botrys::detail {

template <class At, bool OfDerivative>
struct DualPosition : At {};

template <class Base>
struct DualEngine {
  static constexpr bool differentiates = true, in_memory = InMemory<Base>;

  using Precision = typename Base::Precision;
  using Real = typename Base::Real;
  using Entry = typename Base::Entry;

  struct Matrix {
    typename Base::Matrix value, derivative;

    template <class At, bool OfDerivative>
    BOTRYS_INLINE Entry& operator[](DualPosition<At, OfDerivative> at) {
      return (OfDerivative ? derivative : value)[static_cast<At>(at)];
    }
  };

  Base& base;

  BOTRYS_INLINE Matrix matrix(int slot) const {
    return {base.matrix(2 * slot), base.matrix(2 * slot + 1)};
  }
  BOTRYS_INLINE int n() const { return base.n(); }
  BOTRYS_INLINE auto* vector(int slot) const { return base.vector(slot); }
  BOTRYS_INLINE auto one(int k) const { return base.one(k); }

  template <class F>
  BOTRYS_INLINE void each(F f) const {
    base.each([&](auto at) BOTRYS_INLINED {
      f(DualPosition<decltype(at), false>{at});
      f(DualPosition<decltype(at), true>{at});
    });
  }

  template <class F>
  BOTRYS_INLINE void each_diagonal(Matrix& a, F f) const {
    base.each_diagonal(a.value, f);
  }

  BOTRYS_INLINE bool may_be_triangular(Matrix& a) const {
    if constexpr (requires { base.may_be_triangular(a.value); })
      return base.may_be_triangular(a.value);
    return true;
  }

  template <class F>
  BOTRYS_INLINE Real largest(F f) const {
    return base.largest(of_values(f));
  }

  template <class F>
  BOTRYS_INLINE Real norm(F f) const {
    return base.norm(of_values(f));
  }

  template <class F, class Size>
  BOTRYS_INLINE void sums(F f, Size* rows, Size* columns) const {
    base.sums(of_values(f), rows, columns);
  }

  template <class F, class Visit>
  BOTRYS_INLINE void each_column_sum(F f, Visit visit) const {
    base.each_column_sum(of_values(f), visit);
  }

  BOTRYS_INLINE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    base.multiply(a.derivative, b.value, c.value);
    base.multiply(a.value, b.derivative, c.derivative);
    base.each([&](auto at) BOTRYS_INLINED { c.derivative[at] = c.derivative[at] + c.value[at]; });
    base.multiply(a.value, b.value, c.value);
  }

  template <class F>
  static BOTRYS_INLINE auto of_values(F f) {
    return [f](auto at) BOTRYS_INLINED { return f(DualPosition<decltype(at), false>{at}); };
  }
};

}  // namespace botrys::detail
