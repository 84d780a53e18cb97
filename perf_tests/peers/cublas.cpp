// cuBLAS: getrfBatched and then getrsBatched.
#include <cublas_v2.h>

#include <Kokkos_Core.hpp>
#include <stdexcept>

#include "peers.hpp"

namespace perf {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

cublasHandle_t handle() {
  static const cublasHandle_t created = [] {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made));
    return made;
  }();
  return created;
}

Kokkos::View<std::uintptr_t*> pointers(void* first, Index count, Index stride_bytes) {
  const Kokkos::View<std::uintptr_t*> table("pointers", count);
  const auto host = Kokkos::create_mirror_view(table);
  for (Index m = 0; m < count; ++m)
    host(m) = reinterpret_cast<std::uintptr_t>(first) + m * stride_bytes;
  Kokkos::deep_copy(table, host);
  return table;
}

template <class T, class Getrf, class Getrs>
void offer_solve(Getrf getrf, Getrs getrs) {
  offer<T>(SolvePeer{"cuBLAS", [=](int n, Index count, void* a, void* b) -> Run {
                       const auto matrices = pointers(a, count, n * n * sizeof(T)),
                                  sides = pointers(b, count, n * sizeof(T));
                       const Kokkos::View<int*> pivots("pivots", count * n), info("info", count);
                       return [=] {
                         T* const* lu = reinterpret_cast<T**>(matrices.data());
                         int argument_error = 0;
                         check(getrf(handle(), n, lu, n, pivots.data(), info.data(), count));
                         check(getrs(handle(), CUBLAS_OP_N, n, 1, lu, n, pivots.data(),
                                     reinterpret_cast<T**>(sides.data()), n, &argument_error,
                                     count));
                       };
                     }});
}

const bool offered = [] {
  offer_solve<float>(cublasSgetrfBatched, cublasSgetrsBatched);
  offer_solve<double>(cublasDgetrfBatched, cublasDgetrsBatched);
  offer_solve<cuComplex>(cublasCgetrfBatched, cublasCgetrsBatched);
  offer_solve<cuDoubleComplex>(cublasZgetrfBatched, cublasZgetrsBatched);
  return true;
}();

template <class T, class Gemm>
void square_with(Gemm gemm, int n, const T* a, T* c) {
  const T one = 1, zero = 0;
  check(gemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, c, n));
}

}  // namespace

void square(int n, const float* a, float* c) { square_with(cublasSgemm, n, a, c); }
void square(int n, const double* a, double* c) { square_with(cublasDgemm, n, a, c); }

}  // namespace perf
