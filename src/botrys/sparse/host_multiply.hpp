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
      const auto take = [&](auto width, Index first) {
        HostMultiply part = *this;
        part.x = x.from(0, first);
        part.y = y.from(0, first);
        op == Op::none ? gather<width>(part, begin, end)
        : shared       ? scatter<width, true>(part, begin, end)
                       : scatter<width, false>(part, begin, end);
      };
      Index column = 0;
      for (; column + 4 <= columns; column += 4) take(std::integral_constant<int, 4>{}, column);
      for (; column < columns; ++column) take(std::integral_constant<int, 1>{}, column);
    });
  }

  // Each of these takes `Width` columns, and a copy of the problem that no store to Y can change.

  template <int Width>
  [[gnu::noinline]] static void gather(const HostMultiply p, Index begin, Index end) {
    const bool reads_y = p.beta != T(0);
    for (Index row = begin, e = p.a.begin(begin); row < end; ++row) {
      T sums[Width] = {};
      for (const Index last = p.a.end(row); e < last; ++e) {
        for (int j = 0; j < Width; ++j)
          sums[j] += p.a.values[e] * conjugated_if(p.conjugates_x, p.x(p.a.indices[e], j));
      }
      for (int j = 0; j < Width; ++j)
        p.y(row, j) = reads_y ? p.alpha * sums[j] + p.beta * p.y(row, j) : p.alpha * sums[j];
    }
  }

  template <int Width, bool Atomic>
  [[gnu::noinline]] static void scatter(const HostMultiply p, Index begin, Index end) {
    for (Index row = begin, e = p.a.begin(begin); row < end; ++row) {
      T factors[Width];
      for (int j = 0; j < Width; ++j)
        factors[j] = p.alpha * conjugated_if(p.conjugates_x, p.x(row, j));
      for (const Index last = p.a.end(row); e < last; ++e) {
        const T entry = conjugated_if(p.op == Op::adjoint, p.a.values[e]);
        for (int j = 0; j < Width; ++j) {
          T& sum = p.y(p.a.indices[e], j);
          Atomic ? add_atomically(sum, entry * factors[j]) : void(sum += entry * factors[j]);
        }
      }
    }
  }
};

}  // namespace botrys::detail::sparse
