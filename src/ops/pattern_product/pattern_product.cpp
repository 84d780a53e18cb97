// sparse::multiply and sparse::to_dense, for a batch that shares a pattern. Memory is their limit,
// so plain kernels serve, but for a product on the CPU. This file is part of the library
// botrys::sparse.
#include <botrys/sparse/batched.hpp>
#include "ops/pattern_product/problem.hpp"

#include "backends/backends.hpp"
#include "backends/team/steps.hpp"

namespace botrys::detail {

/// A thread for each row. Where members are interleaved, a warp has one row of 32 of them.
template <class T>
struct MultiplyRow {
  static constexpr int together = 6;

  PatternProblem<T> p;

  KOKKOS_FUNCTION Index abreast() const { return p.a.interleaved() ? 32 : 1; }
  Index threads() const { return round_up(p.batch.size(), abreast()) * p.rows; }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index line = p.a.interleaved() ? thread / 32 : thread, run = line / p.rows,
                row = line - run * p.rows;
    const Index position = run * abreast() + (thread & (abreast() - 1));
    const Member member = position < p.batch.size() ? p.batch.at(position) : Member{};
    if (!member) return;
    const Matrix<const T> values = p.a[member];
    const int begin = p.pattern.offsets[row],
              end = p.depth == 0 ? begin : p.pattern.offsets[row + 1];
    for (Index j = 0; j < p.columns; ++j) {
      const Matrix<const T> x = p.b[member].from(0, j);
      T sum{};
      BOTRYS_ROLLED for (int first = begin; first < end; first += together) {
        T left[together], right[together];  // all are on their way before the first is needed
        BOTRYS_UNROLL for (int t = 0; t < together; ++t) {
          left[t] = first + t < end ? values(p.pattern.sources[first + t], 0) : T{};
          right[t] = first + t < end ? x(p.pattern.columns[first + t], 0) : T{};
        }
        BOTRYS_UNROLL for (int t = 0; t < together; ++t) {
          sum = add_product(sum, conjugate_if(p.conjugate_a, left[t]), right[t]);
        }
      }
      T& entry = p.c[member](row, j);
      entry = p.combine(sum, [&]() BOTRYS_INLINED { return entry; });
    }
  }
};

template <class T>
struct Densify {
  PatternProblem<T> p;

  KOKKOS_FUNCTION void operator()(Index position, Index i, Index j) const {
    if (const Member member = p.batch.at(position))
      p.c[member](i, j) = p.pattern.entry(p.a[member], i, j);
  }
};

struct ByRows : ByTeam {
  template <class Exec, class T>
  static std::size_t run(const Target<Exec>& target, const PatternProblem<T>& problem) {
    if (target.measuring() || problem.rows == 0 || problem.columns == 0) return 0;
    const std::string label = target.label();
    if (problem.copies) {
      team::Steps<Exec>{target.exec, label, 0, problem.batch.size()}.entries(
          problem.rows, problem.columns, Densify<T>{problem});
    } else {
      const MultiplyRow<T> kernel{problem};
      for_each_index(label, target.exec, kernel.threads(), kernel);
    }
    return 0;
  }
};

template <class T>
Table<PatternProblem<T>> table_of(const PatternProblem<T>& /*problem*/) {
  using Problem = PatternProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {{OnCpu<"interleaved">{}, 1 << 17}, {ByRows{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(PatternProblem)

template <class Exec>
void dispatch(const Exec& exec, PatternArguments arguments, const Options& options) {
  Operand &values = arguments.values, &x = arguments.x, &y = arguments.y;
  const PatternInfo& info = *arguments.pattern;
  const bool turned = arguments.op != Op::none;
  Call call(exec, x ? "botrys::sparse::multiply" : "botrys::sparse::to_dense", options);
  call.pattern(info, values);
  const Index rows = turned ? info.columns : info.rows, depth = turned ? info.rows : info.columns,
              columns = x ? x.columns() : depth;
  call.shape(x, depth, columns, values);
  call.shape(y, rows, columns, values);
  call.take({&values, &x}, {{&y}});
  const Index terms = arguments.alpha == 0.0 || !x ? 0 : depth;
  const Batch& batch = call.arrange();
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return PatternProblem<T>{
        {batch, values.as<const T>(), x.as<const T>(), y.as<T>(), rows, columns, terms,
         from_kokkos<T>(arguments.alpha), from_kokkos<T>(arguments.beta),
         arguments.op == Op::adjoint, false, !x},
        turned ? info.transposed : info.plain};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(PatternArguments)

}  // namespace botrys::detail
