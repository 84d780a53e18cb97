// gemm on one matrix after another, where they lie, with SIMD along the rows of C. Memory is the
// limit, and it is fastest when it is read in order; lanes would read eight places at once.
#pragma once

#include <array>
#include <botrys/detail/core/arena.hpp>

#include "backends/cpu/copies.hpp"
#include "backends/cpu/pack.hpp"
#include "backends/cpu/tile.hpp"
#include "ops/gemm/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class PerMatrixGemm {
  static constexpr int w = width<T>;
  static constexpr int most_rows = 8, most_vectors = is_complex<T> || vector_registers < 32 ? 2 : 4;

  /// The tallest tile whose sums fit in registers beside a row of B and an entry of A.
  static constexpr int rows_beside(int vectors) {
    return smaller(most_rows, (vector_registers / parts<T> - 2) / vectors - 1);
  }

 public:
  PerMatrixGemm(const GemmProblem<T>& problem, Arena& arena)
      : problem_(oriented(problem)),
        swapped_(problem.c.column_stride != 1),
        rows_(static_cast<int>(problem_.rows)),
        columns_(static_cast<int>(problem_.columns)),
        packs_b_(problem_.b.column_stride != 1),
        packed_{arena.take<T>(problem_.depth * round_up(columns_, w)), round_up(columns_, w), 1} {
    // Tiles are made as equal as they can be, since a thin one cannot keep the pipeline full.
    const int vectors = ceil_div(columns_, w), across = ceil_div(vectors, most_vectors);
    wide_ = ceil_div(vectors, across) * w;
    tall_ = ceil_div(rows_, ceil_div(rows_, rows_beside(wide_ / w)));
    const Index steps = problem_.depth * across * ceil_div(rows_, tall_);
    streams_ = {Stream(problem_.a, steps), Stream(problem_.b, steps), Stream(problem_.c, steps)};
  }

  int items_in_step() const { return 1; }

  void run(ItemRange items) {
    // Where one tile is the whole product, it runs through all members by itself.
    const bool at_once = problem_.batch.plain() && !packs_b_ && rows_ == tall_ && columns_ <= wide_;
    const Index count = at_once ? items.end - items.begin : 1;
    for (Index item = items.begin; item < items.end; item += count) {
      const Member member = problem_.batch.member(item, 0);
      const Matrix<const T> a = problem_.a[member], stored = problem_.b[member];
      const Matrix<T> c = problem_.c[member];
      start(streams_, a.data, stored.data, c.data);
      if (problem_.batch.only && item + 2 < items.end) queue(problem_.batch.source(item + 2));
      if (packs_b_)
        copy_to_rows(stored, packed_, static_cast<int>(problem_.depth), columns_, false,
                     [&] { streams_[1].step(); });
      const Matrix<const T> b = packs_b_ ? packed_.read_only() : stored;
      for (int i = 0; i < rows_; i += tall_) {
        for (int j = 0; j < columns_; j += wide_) {
          const int columns = smaller(wide_, columns_ - j);
          tile_of(smaller(tall_, rows_ - i), ceil_div(columns, w))(
              *this, &a(i, 0), &b(0, j), b.row_stride, &c(i, j), (columns - 1) % w + 1, count);
        }
      }
    }
  }

 private:
  using Streams = std::array<Stream, 3>;

  static BOTRYS_INLINE void start(Streams& streams, const T* a, const T* b, const T* c) {
    streams[0].start(a);
    streams[1].start(b);
    streams[2].start(c);
  }

  /// Members that `.only` names follow no stream.
  void queue(Member later) const {
    Prefetcher prefetcher;
    for (const auto& operand : {problem_.a, problem_.b, problem_.c.read_only()}) {
      prefetcher.add_members(operand, later, 1, problem_.depth * larger(rows_, columns_));
    }
    prefetcher.step(256);
  }

  /// Forms a tile of C for `count` successive members. Its last vector has `last` entries.
  template <bool Swapped, int Rows, int Vectors>
  static void tile(PerMatrixGemm& kernel, const T* a, const T* b, Index ldb, T* c, int last,
                   Index count) {
    const GemmProblem<T>& p = kernel.problem_;
    const Index a_down = p.a.row_stride, a_across = p.a.column_stride, ldc = p.c.row_stride;
    const auto entries = [&](int j) BOTRYS_INLINED { return j + 1 < Vectors ? w : last; };
    const bool plain = p.is_plain_product();
    Streams streams = kernel.streams_;
    while (true) {
      Wide<T> sums[Rows][Vectors] = {};
      BOTRYS_ROLLED for (Index k = 0, depth = p.depth; k < depth; ++k) {
        BOTRYS_UNROLL for (Stream& stream : streams) stream.step();
        update_tile(
            sums,
            [&](int i) BOTRYS_INLINED {
              return conjugate_if(p.conjugate_a, convert<Wide<T>>(a[i * a_down + k * a_across]));
            },
            [&](int j) BOTRYS_INLINED {
              return conjugate_if(p.conjugate_b, load_wide(b + k * ldb + j * w, entries(j)));
            },
            std::conditional_t<Swapped, AddSwappedProduct, AddProduct>{});
      }
      each_in_tile(sums, [&](Wide<T> sum, int i, int j) BOTRYS_INLINED {
        T* entry = c + i * ldc + j * w;
        const auto old = [&]() BOTRYS_INLINED { return load_wide(entry, entries(j)); };
        store_wide(entry, plain ? sum : p.combine(sum, old), entries(j));
      });
      if (--count == 0) break;
      start(streams, a += p.a.inner_stride, b += p.b.inner_stride, c += p.c.inner_stride);
    }
    kernel.streams_ = streams;
  }

  auto tile_of(int rows, int vectors) const {
    constexpr int shapes = most_rows * most_vectors;
    static constexpr auto tiles = []<int... I>(std::integer_sequence<int, I...>) {
      return std::array{
          tile<(I >= shapes), smaller(I % most_rows + 1, rows_beside(I % shapes / most_rows + 1)),
               I % shapes / most_rows + 1>...};
    }
    (std::make_integer_sequence<int, shapes * parts<T>>());
    return tiles[(is_complex<T> && swapped_ ? shapes : 0) + (vectors - 1) * most_rows + rows - 1];
  }

  GemmProblem<T> problem_;  ///< Transposed if need be, so that C has contiguous rows.
  bool swapped_;
  int rows_, columns_, tall_, wide_;
  bool packs_b_;
  Matrix<T> packed_;
  Streams streams_;
};

}  // namespace botrys::detail::cpu
