// Kokkos Kernels' sparse routines. A result is sorted where the routine does not promise that.
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_spadd.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <KokkosSparse_spmv.hpp>

#include "sparse_peers.hpp"

#if KOKKOS_VERSION >= 40300
#include <KokkosSparse_SortCrs.hpp>
#include <KokkosSparse_Utils.hpp>
#else
#include <KokkosKernels_SparseUtils.hpp>
#endif

namespace perf {
namespace {

using Handle =
    KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Exec, Exec::memory_space,
                                                     Exec::memory_space>;
using C = const SparseCase&;

#if KOKKOS_VERSION >= 40300
using KokkosSparse::sort_crs_matrix;
using KokkosSparse::Impl::transpose_matrix;

void product(C c) { KokkosSparse::spgemm<Csr>(c.a, false, c.a, false); }
void start_sum(Handle& handle) { handle.create_spadd_handle(true, true); }
#else
using KokkosKernels::Impl::sort_crs_matrix;
using KokkosKernels::Impl::transpose_matrix;

void product(C c) {
  Handle handle;
  handle.create_spgemm_handle();
  Csr result;
  KokkosSparse::spgemm_symbolic(handle, c.a, false, c.a, false, result);
  KokkosSparse::spgemm_numeric(handle, c.a, false, c.a, false, result);
  sort_crs_matrix(result);
}
void start_sum(Handle& handle) { handle.create_spadd_handle(true); }
#endif

void add(C c) {
  Handle handle;
  start_sum(handle);
  Csr sum;
  KokkosSparse::spadd_symbolic(&handle, c.a, c.b, sum);
  KokkosSparse::spadd_numeric(&handle, 1.0, c.a, 1.0, c.b, sum);
}

const bool offered = [] {
  const auto offer = [](const char* operation, SparseCall call) {
    sparse_peers().push_back({operation, "Kokkos Kernels", std::move(call)});
  };
  offer("multiply", [](C c) { KokkosSparse::spmv("N", 1.0, c.a, c.x, 0.0, c.y); });
  offer("multiply transposed", [](C c) { KokkosSparse::spmv("T", 1.0, c.a, c.x, 0.0, c.y); });
  offer("sort", [](C c) { sort_crs_matrix(c.unsorted); });
  offer("transpose", [](C c) { sort_crs_matrix(transpose_matrix(c.a)); });
  offer("add", add);
  offer("product", product);
  return true;
}();

}  // namespace
}  // namespace perf
