// A product by a batch that shares a pattern on the CPU, with one member in each SIMD lane.
#include "ops/pattern_product/problem.hpp"

#include "backends/cpu/interleaved_loader.hpp"
#include "backends/cpu/kernel.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;
using W = Wide<T>;

class PatternProduct {
 public:
  PatternProduct(const PatternProblem<T>& problem, Arena& arena)
      : problem_(problem),
        count_(problem.pattern.count),
        rows_(static_cast<int>(problem.rows)),
        depth_(static_cast<int>(problem.depth)),
        size_(pack_size<T>(sizeof(T) * (count_ + rows_ + depth_), problem.a.interleaved())),
        ld_(count_ + depth_ + rows_),
        lanes_(arena.take<W>(size_ / width<T> * ld_)),
        values_(arena, problem.a, count_, 1, {1, 0, ld_}),
        x_(arena, problem.b, depth_, 1, {1, 0, ld_}),
        y_(arena, problem.c, rows_, 1, {1, 0, ld_}) {}

  int items_in_step() const { return size_; }

  void run(ItemRange items) {
    const auto queue = [&](Member next) {
      values_.prefetch(prefetcher_, problem_.a[next].data, size_);
      x_.prefetch(prefetcher_, problem_.b[next].data, size_);
      y_.prefetch(prefetcher_, problem_.c[next].data, size_);
    };
    for_each_pack(problem_.batch, items, size_, prefetcher_, queue, [&](Index first, int count) {
      const Pack pack(problem_.batch, first, count, 0);
      values_.load(problem_.a, pack, lanes_);
      for (Index j = 0; j < problem_.columns; ++j) {
        x_.load(problem_.b.from_column(j), pack, lanes_ + count_);
        if (problem_.reads_c())
          y_.load(problem_.c.from_column(j).read_only(), pack, lanes_ + count_ + depth_);
        for (int g = 0; g < pack.groups<T>(); ++g) multiply(lanes_ + g * ld_);
        y_.store(lanes_ + count_ + depth_, pack, problem_.c.from_column(j));
      }
    });
  }

 private:
  /// A group's values are followed by its x, and then its y.
  void multiply(W* values) {
    const PatternProblem<T> p = problem_;  // a copy that no store can change
    const W* x = values + count_;
    W* y = values + count_ + depth_;
    const Index lines = lines_for<T>(ceil_div(ld_, rows_));
    for (int row = 0; row < p.rows; ++row) {
      prefetcher_.step(lines);
      W sum{};
      const int end = p.pattern.offsets[row + 1];
      BOTRYS_ROLLED for (int e = p.pattern.offsets[row]; e < end; ++e) {
        sum = add_product(sum, conjugate_if(p.conjugate_a, values[p.pattern.sources[e]]),
                          x[p.pattern.columns[e]]);
      }
      y[row] = p.combine(sum, [&]() BOTRYS_INLINED { return y[row]; });
    }
  }

  const PatternProblem<T>& problem_;
  int count_, rows_, depth_, size_, ld_;
  W* lanes_;
  InterleavedLoader<T> values_, x_, y_;
  Prefetcher prefetcher_;
};

}  // namespace

BOTRYS_CPU_KERNEL("interleaved", PatternProblem<T>, PatternProduct)

}  // namespace botrys::detail::cpu
