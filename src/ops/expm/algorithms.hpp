// Each function of the exponential family is a Algorithm, written once for any engine (see
// expm/engine.hpp). It has `slots`, the matrices that it needs of the engine, and run(engine,
// accessor, problem), which does the work items that the engine holds. The accessor leads to their
// operands:
//
// - load_a(m) and load_b(m) read a matrix of the work item.
// - each_member(f) calls f() for each member of the work item, and reports success.
// - time() is that of the member, or before that of the work item.
// - doubt(mask) leaves the member to the second look, and its stores then do nothing.
// - store_f(m, k) and store_g(m) write a result of the member.
// - load_column(j, v) reads a column of its B to the vectors v and v + 1, by parts.
//   store_column(j, v, doubtful) writes one of its G, or leaves it to the second look.
// - sizes(v) gives the smallest and the largest size in such a column.
// - vector_cost is how much slower each multiplication by a vector is than one in a product.
#pragma once

#include <botrys/detail/expm/action.hpp>
#include <botrys/detail/expm/frechet.hpp>
#include <botrys/detail/expm/phi.hpp>
#include <botrys/detail/expm/times.hpp>
#include <tuple>
#include "ops/expm/problem.hpp"

namespace botrys::detail {

struct ExpmAlgorithm {
  static constexpr int slots = engine_matrices + 1;

  template <class Engine, class Accessor, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Accessor& operands, const Problem& /*problem*/) {
    auto a = engine.matrix(engine_matrices);
    operands.load_a(a);
    const MatrixMask<Engine> failed = scale_and_square(engine, a).faults.failed();
    operands.each_member([&]() BOTRYS_INLINED {
      operands.doubt(failed);
      operands.store_f(a, 0);
    });
  }
};

template <ExpmKind Kind>
using Algorithm = std::tuple_element_t<
    static_cast<int>(Kind),
    std::tuple<ExpmAlgorithm, FrechetAlgorithm, PhiAlgorithm, TimesAlgorithm, MultiplyAlgorithm>>;

}  // namespace botrys::detail
