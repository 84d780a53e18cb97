// cuSPARSE's tridiagonal solvers. The entries are random, so the same arrays serve in any layout.
#include "cusparse.hpp"

#include <Kokkos_Core.hpp>

#include "peers.hpp"

namespace perf {
namespace {

/// arguments(routine, last, n, count, lower, diagonal, upper, b) calls either of the two routines.
template <class Measure, class Solve, class Arguments>
void offer_solver(const std::string& operation, const char* name, Measure measure, Solve solve,
                  Arguments arguments) {
  offer<double>(
      operation, name,
      [=](Buffers d) -> Run {
        const auto call = [=](auto routine, auto* last) {
          auto* a = static_cast<double*>(d.a);
          const Index apart = d.n * (operation == "tridiagonal" ? d.count : 1);
          check(arguments(routine, last, d.n, static_cast<int>(d.count), a, a + apart,
                          a + 2 * apart, static_cast<double*>(d.b)));
        };
        std::size_t bytes = 0;
        call(measure, &bytes);
        return [=, buffer = Kokkos::View<char*>("buffer", bytes)] { call(solve, buffer.data()); };
      },
      from_size(3));
}

const bool offered = [] {
  offer_solver("tridiagonal", "gtsv2StridedBatch", cusparseDgtsv2StridedBatch_bufferSizeExt,
               cusparseDgtsv2StridedBatch,
               [](auto routine, auto* last, int n, int count, auto... arrays) {
                 return routine(cusparse(), n, arrays..., count, n, last);
               });
  offer_solver("tridiagonal", "gtsvInterleavedBatch", cusparseDgtsvInterleavedBatch_bufferSizeExt,
               cusparseDgtsvInterleavedBatch,
               [](auto routine, auto* last, int n, int count, auto... arrays) {
                 constexpr int pivoted_lu = 1;
                 return routine(cusparse(), pivoted_lu, n, arrays..., count, last);
               });
  const auto columns = [](auto routine, auto* last, int n, int count, auto... arrays) {
    return routine(cusparse(), n, count, arrays..., n, last);
  };
  offer_solver("shared_tridiagonal", "gtsv2", cusparseDgtsv2_bufferSizeExt, cusparseDgtsv2,
               columns);
  offer_solver("shared_tridiagonal", "gtsv2_nopivot", cusparseDgtsv2_nopivot_bufferSizeExt,
               cusparseDgtsv2_nopivot, columns);
  return true;
}();

}  // namespace
}  // namespace perf
