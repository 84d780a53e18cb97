// The strided batched routines of rocBLAS and rocSOLVER.
#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver.h>

#include <Kokkos_Core.hpp>
#include <stdexcept>

#include "peers.hpp"

namespace perf {
namespace {

void check(int status) {
  if (status != 0)
    throw std::runtime_error("a ROCm library failed with status " + std::to_string(status));
}

rocblas_handle handle() {
  static rocblas_handle created = nullptr;
  if (created == nullptr) check(rocblas_create_handle(&created));
  return created;
}

template <class T>
struct Typed {
  Buffers d;
  int n = d.n, entries = n * n, sides = d.sides, count = static_cast<int>(d.count);
  T *a = static_cast<T*>(d.a), *b = static_cast<T*>(d.b), *other = static_cast<T*>(d.other);
  Kokkos::View<int*> info = Kokkos::View<int*>("info", d.count);
};

#define PERF_ROCM(library, name)                                                             \
  std::get<index>(                                                                           \
      std::tuple(&library##_s##name##_strided_batched, &library##_d##name##_strided_batched, \
                 &library##_c##name##_strided_batched, &library##_z##name##_strided_batched))

constexpr auto plain = rocblas_operation_none;

template <class T, int index>
void multiply(int n, const T* a, const T* b, T* c, int count) {
  const T one{1}, zero{0};
  check(PERF_ROCM(rocblas, gemm)(handle(), plain, plain, n, n, n, &one, a, n, n * n, b, n, n * n,
                                 &zero, c, n, n * n, count));
}

template <class T, int index>
void offer_all() {
  using L = const Typed<T>&;
  const auto add = [](const char* operation, auto call) {
    offer<T>(operation, "rocSOLVER",
             [=](Buffers d) -> Run { return [=, typed = Typed<T>{d}] { call(typed); }; });
  };
  constexpr auto lower = rocblas_fill_lower;
  const auto getrf = [](L l) {
    check(PERF_ROCM(rocsolver, getrf)(handle(), l.n, l.n, l.a, l.n, l.entries, l.d.pivots, l.n,
                                      l.info.data(), l.count));
  };
  const auto getrs = [](L l) {
    check(PERF_ROCM(rocsolver, getrs)(handle(), plain, l.n, l.sides, l.a, l.n, l.entries,
                                      l.d.pivots, l.n, l.b, l.n, l.n * l.sides, l.count));
  };
  add("solve", [=](L l) { getrf(l), getrs(l); });
  add("lu_factor", getrf);
  add("determinant", getrf);
  add("lu_solve", getrs);
  add("inverse", [=](L l) {
    getrf(l);
    check(PERF_ROCM(rocsolver, getri)(handle(), l.n, l.a, l.n, l.entries, l.d.pivots, l.n,
                                      l.info.data(), l.count));
  });
  add("triangular_solve", [](L l) {
    const T one{1};
    check(PERF_ROCM(rocblas, trsm)(handle(), rocblas_side_left, lower, plain,
                                   rocblas_diagonal_non_unit, l.n, l.sides, &one, l.a, l.n,
                                   l.entries, l.b, l.n, l.n * l.sides, l.count));
  });
  add("cholesky_factor", [](L l) {
    check(PERF_ROCM(rocsolver, potrf)(handle(), lower, l.n, l.a, l.n, l.entries, l.info.data(),
                                      l.count));
  });
  add("cholesky_solve", [](L l) {
    check(PERF_ROCM(rocsolver, potrs)(handle(), lower, l.n, l.sides, l.a, l.n, l.entries, l.b, l.n,
                                      l.n * l.sides, l.count));
  });
  add("gemm", [](L l) { multiply<T, index>(l.n, l.a, l.b, l.other, l.count); });
}

const bool offered =
    (offer_all<float, 0>(), offer_all<double, 1>(), offer_all<rocblas_float_complex, 2>(),
     offer_all<rocblas_double_complex, 3>(), true);

}  // namespace

void square(int n, const float* a, float* c) { multiply<float, 0>(n, a, a, c, 1); }
void square(int n, const double* a, double* c) { multiply<double, 1>(n, a, a, c, 1); }

}  // namespace perf
