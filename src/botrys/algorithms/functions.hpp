// Each function of the exponential family is a Recipe, written once for any engine (see
// engine.hpp). It has `slots`, the matrices that it needs of the engine, and run(engine, port,
// problem), which does the jobs that the engine holds. The port leads to their operands:
//
// - load_a(m) and load_b(m) read a matrix of the job.
// - each_member(f) calls f() for each member of the job, and reports success.
// - time() is that of the member, or before that of the job.
// - doubt(mask) leaves the member to the second look, and its stores then do nothing.
// - store_f(m, k) and store_g(m) write a result of the member.
// - load_column(j, v) reads a column of its B to the vectors v and v + 1, by parts.
//   store_column(j, v, doubtful) writes one of its G, or leaves it to the second look.
// - sizes(v) gives the smallest and the largest size in such a column.
// - vector_cost is how much slower each multiplication by a vector is than one in a product.
#pragma once

#include <botrys/algorithms/expm_frechet.hpp>
#include <botrys/algorithms/expm_multiply.hpp>
#include <botrys/algorithms/expm_times.hpp>
#include <botrys/algorithms/phi.hpp>
#include <botrys/core/function_problem.hpp>
#include <tuple>

namespace botrys::detail {

struct ExpmRecipe {
  static constexpr int slots = engine_matrices + 1;

  template <class Engine, class Port, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Port& port, const Problem& /*problem*/) {
    auto a = engine.matrix(engine_matrices);
    port.load_a(a);
    const MatrixMask<Engine> failed = scale_and_square(engine, a).faults.failed();
    port.each_member([&]() BOTRYS_LAMBDA {
      port.doubt(failed);
      port.store_f(a, 0);
    });
  }
};

template <Function Kind>
using Recipe =
    std::tuple_element_t<static_cast<int>(Kind), std::tuple<ExpmRecipe, FrechetRecipe, PhiRecipe,
                                                            TimesRecipe, MultiplyRecipe>>;

}  // namespace botrys::detail
