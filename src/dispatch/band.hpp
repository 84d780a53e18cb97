// From the arguments of a tridiagonal or banded call to its problem.
#pragma once

#include <botrys/core/band_arguments.hpp>
#include <botrys/core/band_problems.hpp>

#include "dispatch/call.hpp"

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

/// The tuned kernels are limited by the entries of the factors on the CPU, and by their width on a
/// GPU. There they do not solve by given factors that are `turned` over.
template <class Exec>
void choose_band_path(Call<Exec>& call, BandShape shape, Index columns, bool turned) {
  const Index measure = !is_gpu<Exec> ? Index{shape.n} * shape.rows()
                        : turned      ? INT_MAX
                                      : std::max({1, shape.below, ceil_div(shape.reach(), 2)});
  call.choose_path({measure, std::min<Index>({shape.n, columns, 1})}, tuning::band, "this band");
}

/// Chooses the path, and arranges the batch.
template <class Exec>
const Batch& plan_band(Call<Exec>& call, const BandArguments& arguments, BandShape shape) {
  const bool solves = static_cast<bool>(arguments.x), given = solves && arguments.lu;
  const Index columns = solves ? arguments.x.columns() : 1;
  choose_band_path(call, shape, columns, given && arguments.op != Op::none);
  return call.arrange(
      {&arguments.band, &arguments.lower, &arguments.diagonal, &arguments.upper,
       given ? &arguments.lu : &arguments.band, given ? &arguments.pivots : &arguments.band},
      least_turns(shape.below, columns));
}

}  // namespace botrys::detail
