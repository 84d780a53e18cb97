// multiply and to_dense for a batch that shares a pattern. Memory is their limit, so plain kernels
// serve, but for a product on the CPU.
#include <botrys/core/pattern_problem.hpp>
#include <botrys/sparse/batched.hpp>

#include "dispatch/call.hpp"
#include "team/kernels.hpp"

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
      entry = p.combine(sum, [&]() BOTRYS_LAMBDA { return entry; });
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

template <class Exec, class T>
struct PlainLaunch {
  const Exec& exec;
  PatternProblem<T> problem;

  static std::size_t workspace_bytes() { return 0; }

  void run(const char* call, std::byte* /*workspace*/) const {
    const std::string label = label_of(call, Path::team);
    if (problem.rows == 0 || problem.columns == 0) return;
    if (problem.copies)
      return team::Kernels<Exec>{exec, label, 0, problem.batch.size()}.entries(
          problem.rows, problem.columns, Densify<T>{problem});
    const MultiplyRow<T> kernel{problem};
    for_each_index(label, exec, kernel.threads(), kernel);
  }
};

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
  call.choose_path({info.plain.count, rows, terms, std::min<Index>(columns, 1)},
                   tuning::pattern_product);
  const Batch& batch = call.arrange({}, 1);
  const auto problem_of = [&]<class T>(T /*type*/) {
    return PatternProblem<T>{
        {batch, values.as<const T>(), x.as<const T>(), y.as<T>(), rows, columns, terms,
         from_kokkos<T>(arguments.alpha), from_kokkos<T>(arguments.beta),
         arguments.op == Op::adjoint, false, !x},
        turned ? info.transposed : info.plain};
  };
  if constexpr (!is_gpu<Exec>) {
    if (call.path() == Path::cpu)
      return call.run(arguments.scalar,
                      [&](auto type) { return TunedLaunch(exec, problem_of(type)); });
  }
  call.run(arguments.scalar, [&]<class T>(T type) {
    return PlainLaunch<Exec, T>{exec, problem_of(type)};
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, PatternArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail
