// A sparse matrix times dense columns, on the host. Each thread has the rows that hold its share of
// the entries.
#pragma once

#include <algorithm>
#include <atomic>
#include <botrys/sparse/matrix.hpp>

namespace botrys::detail::sparse {

/// Calls f(begin, end, whether there are other threads) for ranges of rows that cover A.
template <class M, class F>
void on_row_ranges(const char* label, const Host& host, const Rows<M>& a, const F& f) {
  constexpr Index entries_per_thread = 4096;
  host.on_threads(label, ceil_div(a.count + a.rows, entries_per_thread),
                  [&](Index thread, Index threads) {
                    const auto edge = [&](Index t) {
                      return t == 0 ? 0 : t == threads ? a.rows : a.row_of(a.count / threads * t);
                    };
                    f(edge(thread), edge(thread + 1), threads > 1);
                  });
}

template <class T>
void add_atomically(T& sum, T term) {
  if constexpr (std::is_arithmetic_v<T>) {
    std::atomic_ref(sum).fetch_add(term, std::memory_order_relaxed);
  } else {
    add_atomically(sum.real(), term.real());
    add_atomically(sum.imag(), term.imag());
  }
}

/// Y = alpha op(A) X + beta Y, with X conjugated if that is asked. With an op, beta must be 1.
template <class M, class T = ValueOf<M>>
struct HostMultiply {
  Rows<M> a;
  Op op;
  T alpha, beta;
  Matrix<const T> x;
  bool conjugates_x;
  Matrix<T> y;
  Index columns;

  void run(const Host& host) const {
    on_row_ranges("botrys::sparse::multiply", host, a, [&](Index begin, Index end, bool shared) {
      Index column = 0;
      for (; column + 4 <= columns; column += 4) take<4>(*this, column, begin, end, shared);
      for (; column < columns; ++column) take<1>(*this, column, begin, end, shared);
    });
  }

  /// So many columns from `first` on. The problem is a copy, which no store to Y can change.
  template <int Width>
  static void take(const HostMultiply p, Index first, Index begin, Index end, bool shared) {
    const Matrix<const T> x = p.x.from(0, first);
    const Matrix<T> y = p.y.from(0, first);
    for (Index row = begin; row < end; ++row) {
      const Index last = p.a.end(row);
      T sums[Width] = {};
      if (p.op == Op::none) {
        for (Index e = p.a.begin(row); e < last; ++e) {
          for (int j = 0; j < Width; ++j)
            sums[j] += p.a.values[e] * conjugated_if(p.conjugates_x, x(p.a.indices[e], j));
        }
        for (int j = 0; j < Width; ++j)
          y(row, j) = p.alpha * sums[j] + (p.beta == T(0) ? T(0) : p.beta * y(row, j));
        continue;
      }
      for (int j = 0; j < Width; ++j) sums[j] = p.alpha * conjugated_if(p.conjugates_x, x(row, j));
      for (Index e = p.a.begin(row); e < last; ++e) {
        const T entry = conjugated_if(p.op == Op::adjoint, p.a.values[e]);
        for (int j = 0; j < Width; ++j) {
          T& sum = y(p.a.indices[e], j);
          shared ? add_atomically(sum, entry * sums[j]) : void(sum += entry * sums[j]);
        }
      }
    }
  }
};

}  // namespace botrys::detail::sparse
