// gemm and transpose on the CPU, with one matrix in each SIMD lane.
#pragma once

#include "backends/cpu/interleaved_loader.hpp"
#include "backends/cpu/product.hpp"
#include "ops/gemm/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class InterleavedGemm {
 public:
  InterleavedGemm(const GemmProblem<T>& problem, Arena& arena)
      : problem_(problem),
        rows_(static_cast<int>(problem.rows)),
        columns_(static_cast<int>(problem.columns)),
        depth_(static_cast<int>(problem.depth)),
        size_(pack_size<T>(sizeof(T) * (rows_ + columns_) * depth_,
                           problem.a.interleaved() || problem.c.interleaved())),
        a_(arena, problem.a, rows_, depth_, size_),
        b_(arena, problem.b, problem.copies ? 1 : depth_, columns_, size_),
        c_(arena, problem.c.read_only(), rows_, columns_, size_),
        sums_(arena.take<Wide<T>>(c_.entries)),
        product_(Product<T>::in_lanes(rows_, columns_, depth_)) {}

  int items_in_step() const { return size_; }

  void run(ItemRange items) {
    const auto queue = [&](Member next) {
      for (const Operand* operand : {&a_, &b_, &c_})
        operand->loader.prefetch(prefetcher_, operand->source[next].data, size_);
    };
    for_each_pack(problem_.batch, items, size_, prefetcher_, queue, [&](Index first, int count) {
      const Pack pack(problem_.batch, first, count, 0);
      a_.load(pack, problem_.conjugate_a, prefetcher_);
      if (!problem_.copies) multiply(pack);
      prefetcher_.step(lines_for<T>(c_.entries * pack.groups<T>()));
      c_.loader.store(problem_.copies ? a_.lanes : c_.lanes, pack, problem_.c);
    });
  }

 private:
  /// A pack of one operand, by rows.
  struct Operand {
    Matrices<const T> source;
    int entries;
    Wide<T>* lanes;
    InterleavedLoader<T> loader;

    Operand(Arena& arena, const Matrices<const T>& from, int rows, int columns, int size)
        : source(from),
          entries(rows * columns),
          lanes(arena.take<Wide<T>>(size / width<T> * entries)),
          loader(arena, from, rows, columns, {columns, 1, entries}) {}

    void load(const Pack& pack, bool conjugated, Prefetcher& prefetcher) const {
      const int count = entries * pack.groups<T>();
      prefetcher.step(lines_for<T>(smaller(count / 2, 32)));
      loader.load(source, pack, lanes);
      for (int e = 0; is_complex<T> && conjugated && e < count; ++e) lanes[e] = conjugate(lanes[e]);
    }
  };

  void multiply(const Pack& pack) {
    const GemmProblem<T> problem = problem_;  // a copy that no store can change
    const bool plain = problem.is_plain_product();
    b_.load(pack, problem.conjugate_b, prefetcher_);
    if (problem.reads_c()) c_.load(pack, false, prefetcher_);
    for (int g = 0; g < pack.groups<T>(); ++g) {
      Wide<T>* c = c_.lanes + g * c_.entries;
      product_(a_.lanes + g * a_.entries, b_.lanes + g * b_.entries, plain ? c : sums_,
               prefetcher_);
      for (int e = 0; !plain && e < c_.entries; ++e)
        c[e] = problem.combine(sums_[e], [&]() BOTRYS_INLINED { return c[e]; });
    }
  }

  const GemmProblem<T>& problem_;
  int rows_, columns_, depth_, size_;
  Operand a_, b_, c_;
  Wide<T>* sums_;
  Product<T> product_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu
