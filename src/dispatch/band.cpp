#include "dispatch/band.hpp"

namespace botrys::detail {

BandShape check_band(const Checks& checks, const BandArguments& arguments) {
  const int below = arguments.below, above = arguments.above;
  if (std::min(below, above) < 0 || std::max(below, above) > INT_MAX / 8)
    checks.fail("the bandwidths " + std::to_string(below) + " and " + std::to_string(above) +
                " are out of range");
  const Operand& a = arguments.diagonal ? arguments.diagonal
                     : arguments.band   ? arguments.band
                                        : arguments.lu;
  const auto [rows, columns] = checks.extents(a);
  const int n = arguments.diagonal ? rows : columns;
  if (n > INT_MAX / 2) checks.fail("the systems are too long");
  const bool turns = arguments.op != Op::none && !arguments.lu;
  const BandShape shape =
      BandShape::of(n, turns ? above : below, turns ? below : above, arguments.periodic);
  checks.shape(arguments.lower, n, 1, a);
  checks.shape(arguments.upper, n, 1, a);
  if (arguments.band.rows() != 2 * below + above + 1)
    checks.shape(arguments.band, below + above + 1, n, a);
  checks.shape(arguments.lu, shape.rows(), n, a);
  checks.shape(arguments.pivots, n, 1, a);
  checks.shape(arguments.b, n, arguments.b.columns(), a);
  checks.shape(arguments.x, n, arguments.b.columns(), arguments.b);
  return shape;
}

template <class Exec>
void dispatch(const Exec& exec, BandArguments arguments, const Options& options) {
  Operand &band = arguments.band, &lower = arguments.lower, &diagonal = arguments.diagonal,
          &upper = arguments.upper;
  Operand &lu = arguments.lu, &pivots = arguments.pivots, &info = arguments.info;
  Call call(exec, arguments.call, options);
  const BandShape shape = check_band(call, arguments);
  if (arguments.x) {
    call.take({&band, &lower, &diagonal, &upper, &lu, &pivots, &arguments.b},
              {{&arguments.x, &arguments.b}, {&info}});
  } else {
    call.take({&band, &lower, &diagonal, &upper},
              {{&lu, arguments.periodic ? nullptr : &band}, {&pivots}, {&info}});
  }
  const Batch& batch = plan_band(call, arguments, shape);
  if (arguments.x) {
    return call.run(arguments.scalar, [&]<class T>(T /*type*/) {
      return Launch(exec, solve_problem<T>(arguments, batch, shape), call.path());
    });
  }
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const BandLuProblem<T> problem{batch,
                                   band_of<T>(arguments, shape.n),
                                   shape,
                                   lu.as<T>(),
                                   pivots.as<int>(),
                                   info.as<int>(),
                                   arguments.pivot,
                                   band && band.data == lu.data};
    return Launch(exec, problem, call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec) template void dispatch(const Exec&, BandArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail
