// multiply and to_dense for a batch that shares a pattern. Memory is their limit, so plain kernels
// serve. Each row is summed in the order of its columns.
#include <botrys/sparse/batched.hpp>

#include "dispatch/call.hpp"
#include "team/kernels.hpp"

namespace botrys::detail {

template <class T>
struct PatternProduct {
  /// A is the values, B is X, and C is Y.
  GemmProblem<T> p;
  Sparsity pattern;

  /// One row of `Count` members, which share the reading of the pattern.
  template <int Count, class Values, class Sides>
  BOTRYS_INLINE void sum_row(Index row, Index column, Values value, Sides side,
                             T (&sums)[Count]) const {
    const int end = p.depth == 0 ? 0 : pattern.offsets[row + 1];
    BOTRYS_UNROLL_BY_4 for (int e = pattern.offsets[row]; e < end; ++e) {
      const Index in_a = pattern.sources[e] * p.a.row_stride,
                  in_x = pattern.columns[e] * p.b.row_stride + column * p.b.column_stride;
      BOTRYS_UNROLL for (int m = 0; m < Count; ++m) {
        sums[m] = add_product(sums[m], conjugate_if(p.conjugate_a, value(m)[in_a]), side(m)[in_x]);
      }
    }
  }

  /// Of `Count` members from `first` on, which are `step` apart in each operand.
  template <int Count, bool Interleaved>
  BOTRYS_INLINE void do_row(Member first, Index row) const {
    const T *a = p.a[first].data, *x = p.b[first].data;
    const Index a_step = Interleaved ? 1 : p.a.inner_stride,
                x_step = Interleaved ? 1 : p.b.inner_stride;
    for (Index j = 0; j < p.columns; ++j) {
      T sums[Count] = {};
      sum_row(
          row, j, [&](int m) BOTRYS_LAMBDA { return a + m * a_step; },
          [&](int m) BOTRYS_LAMBDA { return x + m * x_step; }, sums);
      BOTRYS_UNROLL for (int m = 0; m < Count; ++m) {
        T& entry = p.c[{first.outer, first.inner + m}](row, j);
        entry = p.combine(sums[m], [&]() BOTRYS_LAMBDA { return entry; });
      }
    }
  }
};

/// A thread for each row. Where members are interleaved, a warp has one row of 32 of them.
template <class T>
struct ProductOnGpu : PatternProduct<T> {
  KOKKOS_FUNCTION Index abreast() const { return this->p.a.interleaved() ? 32 : 1; }
  Index threads() const { return round_up(this->p.batch.size(), abreast()) * this->p.rows; }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index line = this->p.a.interleaved() ? thread / 32 : thread, run = line / this->p.rows;
    const Index position = run * abreast() + (thread & (abreast() - 1));
    if (position >= this->p.batch.size()) return;
    if (const Member member = this->p.batch.at(position))
      this->template do_row<1, false>(member, line - run * this->p.rows);
  }
};

/// A thread for each run of members.
template <class T>
struct ProductOnHost : PatternProduct<T> {
  static constexpr int run = 128;

  Index threads() const { return ceil_div<Index>(this->p.batch.size(), run); }

  void operator()(Index thread) const {
    const PatternProduct<T> own = *this;  // a copy that no store can change
    const GemmProblem<T>& p = own.p;
    Index position = thread * run;
    const Index end = smaller(position + run, p.batch.size());
    constexpr int wide = 128 / sizeof(T), narrow = 4;
    if (p.batch.plain() && p.a.interleaved() && p.b.interleaved() && end - position == run) {
      for (Index row = 0; row < p.rows; ++row) {
        for (Index m = position; m < end; m += wide) own.template do_row<wide, true>({0, m}, row);
      }
      return;
    }
    for (; p.batch.plain() && position + narrow <= end; position += narrow) {
      const auto* next = reinterpret_cast<const char*>(
          p.a[{0, smaller(position + 2 * narrow, p.batch.inner - 1)}].data);
      const Index pace = p.a.row_stride == 1
                             ? ceil_div<Index>(narrow * own.pattern.count * sizeof(T), 64 * p.rows)
                             : 0;
      for (Index row = 0; row < p.rows; ++row) {
        for (Index line = 0; line < pace; ++line, next += 64) __builtin_prefetch(next);
        own.template do_row<narrow, false>({0, position}, row);
      }
    }
    for (; position < end; ++position) {
      for (Index row = 0; row < p.rows; ++row)
        own.template do_row<1, false>(p.batch.at(position), row);
    }
  }
};

template <class T>
struct Densify {
  GemmProblem<T> p;
  Sparsity pattern;

  KOKKOS_FUNCTION void operator()(Index position, Index i, Index j) const {
    if (const Member member = p.batch.at(position))
      p.c[member](i, j) = pattern.entry(p.a[member], i, j);
  }
};

template <class Exec, class T>
struct PatternLaunch {
  const Exec& exec;
  GemmProblem<T> problem;
  Sparsity pattern;

  static std::size_t workspace_bytes() { return 0; }

  void run(const char* call, std::byte* /*workspace*/) const {
    const std::string label = label_of(call, Path::team);
    if (problem.rows == 0 || problem.columns == 0) return;
    if (problem.copies)
      return team::Kernels<Exec>{exec, label, 0, problem.batch.size()}.entries(
          problem.rows, problem.columns, Densify<T>{problem, pattern});
    const std::conditional_t<is_gpu<Exec>, ProductOnGpu<T>, ProductOnHost<T>> kernel{
        {problem, pattern}};
    Kokkos::parallel_for(label, without_waiting(Range<Exec>(exec, 0, kernel.threads())), kernel);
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
  call.choose_path({1}, {{0, tuning::never}, {0, tuning::never}});
  const Batch& batch = call.arrange({}, 1);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const GemmProblem<T> problem{batch,
                                 values.as<const T>(),
                                 x.as<const T>(),
                                 y.as<T>(),
                                 rows,
                                 columns,
                                 arguments.alpha == 0.0 ? 0 : depth,
                                 from_kokkos<T>(arguments.alpha),
                                 from_kokkos<T>(arguments.beta),
                                 arguments.op == Op::adjoint,
                                 false,
                                 !x};
    return PatternLaunch<Exec, T>{exec, problem, turned ? info.transposed : info.plain};
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, PatternArguments, const Options&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail
