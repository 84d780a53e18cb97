// The batched routines of cuBLAS and cuSOLVER.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <Kokkos_Core.hpp>
#include <stdexcept>

#include "peers.hpp"

namespace perf {
namespace {

void check(int status) {
  if (status != 0)
    throw std::runtime_error("a CUDA library failed with status " + std::to_string(status));
}

cusolverDnHandle_t solver() {
  static cusolverDnHandle_t created = nullptr;
  if (created == nullptr) check(cusolverDnCreate(&created));
  return created;
}

cublasHandle_t handle() {
  static cublasHandle_t created = nullptr;
  if (created == nullptr) check(cublasCreate(&created));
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

/// The matrices as cuBLAS's batched routines take them.
template <class T>
struct Lists {
  Buffers d;
  int n = d.n, count = static_cast<int>(d.count);
  Kokkos::View<std::uintptr_t*> tables[3] = {pointers(d.a, count, n* n * sizeof(T)),
                                             pointers(d.b, count, sizeof(T) * n * d.sides),
                                             pointers(d.other, count, n* n * sizeof(T))};
  Kokkos::View<int*> statuses = Kokkos::View<int*>("info", d.count);
  T **a = list(0), **b = list(1), **other = list(2);
  int* info = statuses.data();

  T** list(int i) const { return reinterpret_cast<T**>(tables[i].data()); }
};

template <class T, int index>
void offer_all() {
  using L = const Lists<T>&;
  const auto add = [](const char* operation, auto call) {
    offer<T>(operation, "cuBLAS",
             [=](Buffers d) -> Run { return [=, lists = Lists<T>{d}] { call(lists); }; });
  };
  static const T zero{};
  static const T one = [] {
    T value{};
    *reinterpret_cast<std::conditional_t<index % 2 == 0, float, double>*>(&value) = 1;
    return value;
  }();
  static int refused = 0;
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  constexpr auto plain = CUBLAS_OP_N;
  const auto getrf = [](L l) {
    check(PERF_CUDA(cublas, getrfBatched)(handle(), l.n, l.a, l.n, l.d.pivots, l.info, l.count));
  };
  const auto getrs = [](L l) {
    check(PERF_CUDA(cublas, getrsBatched)(handle(), plain, l.n, l.d.sides, l.a, l.n, l.d.pivots,
                                          l.b, l.n, &refused, l.count));
  };
  add("solve", [=](L l) { getrf(l), getrs(l); });
  add("lu_factor", getrf);
  add("determinant", getrf);
  add("lu_solve", getrs);
  add("solve_adjoint", [=](L l) {
    const int n = l.n;
    getrf(l), getrs(l);
    check(PERF_CUDA(cublas, gemmStridedBatched)(
        handle(), plain, CUBLAS_OP_C, n, n, 1, &one, static_cast<T*>(l.d.b), n, n,
        static_cast<T*>(l.d.b), n, n, &zero, static_cast<T*>(l.d.other), n, n * n, l.count));
  });
  add("shared_solve", [](L l) {
    check(PERF_CUDA(cublas, getrfBatched)(handle(), l.n, l.a, l.n, l.d.pivots, l.info, 1));
    check(PERF_CUDA(cusolverDn, getrs)(solver(), plain, l.n, l.count, static_cast<T*>(l.d.a), l.n,
                                       l.d.pivots, static_cast<T*>(l.d.b), l.n, l.info));
  });
  add("inverse", [=](L l) {
    if (l.n <= 32)
      return check(
          PERF_CUDA(cublas, matinvBatched)(handle(), l.n, l.a, l.n, l.other, l.n, l.info, l.count));
    getrf(l);
    check(PERF_CUDA(cublas, getriBatched)(handle(), l.n, l.a, l.n, l.d.pivots, l.other, l.n, l.info,
                                          l.count));
  });
  const auto trsm = [](L l, cublasOperation_t op) {
    check(PERF_CUDA(cublas, trsmBatched)(handle(), CUBLAS_SIDE_LEFT, lower, op,
                                         CUBLAS_DIAG_NON_UNIT, l.n, l.d.sides, &one, l.a, l.n, l.b,
                                         l.n, l.count));
  };
  add("triangular_solve", [=](L l) { trsm(l, plain); });
  add("cholesky_factor", [](L l) {
    check(PERF_CUDA(cusolverDn, potrfBatched)(solver(), lower, l.n, l.a, l.n, l.info, l.count));
  });
  add("cholesky_solve", [=](L l) {
    if (l.d.sides > 1) return trsm(l, plain), trsm(l, CUBLAS_OP_C);  // potrs takes one side
    check(PERF_CUDA(cusolverDn, potrsBatched)(solver(), lower, l.n, 1, l.a, l.n, l.b, l.n, l.info,
                                              l.count));
  });
  add("gemm", [](L l) {
    const int n = l.n;
    check(PERF_CUDA(cublas, gemmStridedBatched)(
        handle(), plain, plain, n, n, n, &one, static_cast<T*>(l.d.a), n, n * n,
        static_cast<T*>(l.d.b), n, n * n, &zero, static_cast<T*>(l.d.other), n, n * n, l.count));
  });
  // One matrix after another, which wins for a few large ones.
  const auto loop = [](const char* operation, auto call) {
    offer<T>(
        operation, "cuSOLVER",
        [=](Buffers d) -> Run {
          const Kokkos::View<char*> work("work", sizeof(T) * (d.n + 256) * (d.n + 256) * 2);
          return [=, lists = Lists<T>{d}] {
            for (Index m = 0; m < d.count; ++m) {
              call(d.n, d.sides, static_cast<T*>(d.a) + m * d.n * d.n,
                   static_cast<T*>(d.b) + m * d.n * d.sides, d.pivots + m * d.n,
                   reinterpret_cast<T*>(work.data()), lists.info);
            }
          };
        },
        from_size(256));
  };
  const auto factor = [](int n, int, T* a, T*, int* pivots, T* work, int* info) {
    check(PERF_CUDA(cusolverDn, getrf)(solver(), n, n, a, n, work, pivots, info));
  };
  const auto substitute = [](int n, int sides, T* a, T* b, int* pivots, T*, int* info) {
    check(PERF_CUDA(cusolverDn, getrs)(solver(), plain, n, sides, a, n, pivots, b, n, info));
  };
  loop("lu_factor", factor);
  loop("lu_solve", substitute);
  loop("solve", [=](auto... arguments) { factor(arguments...), substitute(arguments...); });
  loop("cholesky_factor", [](int n, int, T* a, T*, int*, T* work, int* info) {
    check(PERF_CUDA(cusolverDn, potrf)(solver(), lower, n, a, n, work, n * n, info));
  });
  // It has no batched routine that forms Q, so this is half of the work.
  add("qr", [](L l) {
    check(PERF_CUDA(cublas, geqrfBatched)(handle(), l.n, l.n, l.a, l.n, l.b, &refused, l.count));
  });
}

const bool offered = (offer_all<float, 0>(), offer_all<double, 1>(), offer_all<cuComplex, 2>(),
                      offer_all<cuDoubleComplex, 3>(), true);

template <class T, class Gemm>
void square_with(Gemm gemm, int n, const T* a, T* c) {
  const T one = 1, zero = 0;
  check(gemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, c, n));
}

}  // namespace

void square(int n, const float* a, float* c) { square_with(cublasSgemm, n, a, c); }
void square(int n, const double* a, double* c) { square_with(cublasDgemm, n, a, c); }

}  // namespace perf
