// From the arguments of a tridiagonal or banded call to its problem.
#pragma once

#include <botrys/detail/core/band_arguments.hpp>

#include "ops/band/problem.hpp"
#include "runtime/call.hpp"

namespace botrys::detail {

/// Checks the matrix axes of all operands, and returns the band that is factored.
BandShape check_band(const Checks& checks, const BandArguments& arguments);

template <class T>
Band<T> band_of(const BandArguments& arguments, int n) {
  Band<T> band{arguments.upper.as<const T>().transposed(),
               arguments.diagonal.as<const T>().transposed(),
               arguments.lower.as<const T>().transposed(),
               arguments.band || arguments.diagonal ? n : 0,
               arguments.below,
               arguments.above,
               true,
               arguments.periodic,
               arguments.op != Op::none,
               arguments.op == Op::adjoint};
  if (!arguments.band) return band;
  const Matrices<const T> all = arguments.band.as<const T>();
  const auto from_row = [&](Index row) { return all.transposed().from_column(row).transposed(); };
  const Index main = arguments.band.rows() - 1 - arguments.below;
  band.upper = from_row(main - arguments.above);
  band.diagonal = from_row(main);
  band.lower = from_row(main + 1);
  band.by_rows = false;
  return band;
}

template <class T>
BandSolveProblem<T> solve_problem(const BandArguments& arguments, const Batch& batch,
                                  BandShape shape) {
  return {batch,
          band_of<T>(arguments, shape.n),
          shape,
          arguments.lu.as<const T>(),
          arguments.pivots.as<const int>(),
          arguments.b.as<const T>(),
          arguments.x.as<T>(),
          arguments.info.as<int>(),
          arguments.x.columns(),
          arguments.pivot};
}

/// Arranges the batch so that members which share a band, or its factors, are served together.
template <class Exec>
const Batch& arrange_bands(Call<Exec>& call, const BandArguments& arguments, BandShape shape) {
  const bool solves = static_cast<bool>(arguments.x), prefactored = solves && arguments.lu;
  return call.arrange({&arguments.band, &arguments.lower, &arguments.diagonal, &arguments.upper,
                       prefactored ? &arguments.lu : &arguments.band,
                       prefactored ? &arguments.pivots : &arguments.band},
                      least_sharers(shape.below, solves ? arguments.x.columns() : 1));
}

}  // namespace botrys::detail
