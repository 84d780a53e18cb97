// cuSPARSE's tridiagonal solvers. The entries are random, so the same arrays serve in any layout.
#include "cusparse.hpp"

#include <Kokkos_Core.hpp>

#include "peers.hpp"

namespace perf {
namespace {

/// arguments(routine, last, n, count, lower, diagonal, upper, b) calls either of the two routines.
template <class T, class Measure, class Solve, class Arguments>
void offer_solver(const std::string& operation, const char* name, Measure measure, Solve solve,
                  Arguments arguments) {
  offer<T>(
      operation, name,
      [=](Buffers d) -> Run {
        const auto call = [=](auto routine, auto* last) {
          auto* a = static_cast<T*>(d.a);
          const Index apart = d.n * (operation == "tridiagonal" ? d.count : 1);
          check(arguments(routine, last, d.n, static_cast<int>(d.count), a, a + apart,
                          a + 2 * apart, static_cast<T*>(d.b)));
        };
        std::size_t bytes = 0;
        call(measure, &bytes);
        return [=, buffer = Kokkos::View<char*>("buffer", bytes)] { call(solve, buffer.data()); };
      },
      from_size(3));
}

#define PERF_ROUTINES(name) PERF_CUDA(cusparse, name##_bufferSizeExt), PERF_CUDA(cusparse, name)

template <class T, int index>
void offer_all() {
  offer_solver<T>("tridiagonal", "gtsv2StridedBatch", PERF_ROUTINES(gtsv2StridedBatch),
                  [](auto routine, auto* last, int n, int count, auto... arrays) {
                    return routine(cusparse(), n, arrays..., count, n, last);
                  });
  offer_solver<T>("tridiagonal", "gtsvInterleavedBatch", PERF_ROUTINES(gtsvInterleavedBatch),
                  [](auto routine, auto* last, int n, int count, auto... arrays) {
                    constexpr int pivoted_lu = 1;
                    return routine(cusparse(), pivoted_lu, n, arrays..., count, last);
                  });
  const auto columns = [](auto routine, auto* last, int n, int count, auto... arrays) {
    return routine(cusparse(), n, count, arrays..., n, last);
  };
  offer_solver<T>("shared_tridiagonal", "gtsv2", PERF_ROUTINES(gtsv2), columns);
  offer_solver<T>("shared_tridiagonal", "gtsv2_nopivot", PERF_ROUTINES(gtsv2_nopivot), columns);
}

const bool offered = (offer_all<float, 0>(), offer_all<double, 1>(), offer_all<cuComplex, 2>(),
                      offer_all<cuDoubleComplex, 3>(), true);

}  // namespace
}  // namespace perf
