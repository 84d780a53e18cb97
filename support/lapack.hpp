// The LAPACK and BLAS routines that botrys is compared with, by scalar type.
#pragma once

#include <type_traits>

namespace support {

using Gesv = void(const int* n, const int* columns, void* a, const int* lda, int* pivots, void* b,
                  const int* ldb, int* info);
using Gemm = void(const char* op_a, const char* op_b, const int* m, const int* n, const int* k,
                  const void* alpha, const void* a, const int* lda, const void* b, const int* ldb,
                  const void* beta, void* c, const int* ldc);

using Getrf = void(const int* m, const int* n, void* a, const int* lda, int* pivots, int* info);

using Gbtrf = void(const int* m, const int* n, const int* below, const int* above, void* ab,
                   const int* ld, int* pivots, int* info);

using Posv = void(const char* triangle, const int* n, const int* columns, void* a, const int* lda,
                  void* b, const int* ldb, int* info);
using Trtrs = void(const char* triangle, const char* op, const char* diagonal, const int* n,
                   const int* columns, const void* a, const int* lda, void* b, const int* ldb,
                   int* info);
using Gelsy = void(const int* m, const int* n, const int* columns, void* a, const int* lda, void* b,
                   const int* ldb, int* pivots, const void* tolerance, int* rank, void* work,
                   const int* room, void* more, int* info);

extern "C" {
Posv sposv_, dposv_, cposv_, zposv_;
Trtrs strtrs_, dtrtrs_, ctrtrs_, ztrtrs_;
Gelsy sgelsy_, dgelsy_, cgelsy_, zgelsy_;
Gbtrf zgbtrf_;
Getrf sgetrf_, dgetrf_, cgetrf_, zgetrf_;
Gesv sgesv_, dgesv_, cgesv_, zgesv_;
Gemm sgemm_, dgemm_;
}

/// The one of four things that belongs to T, which is real or any kind of complex.
template <class T, class Thing>
constexpr Thing by_scalar(Thing s, Thing d, Thing c, Thing z) {
  if (std::is_arithmetic_v<T>) return sizeof(T) == 4 ? s : d;
  return sizeof(T) == 8 ? c : z;
}

/// Solves in place, by columns, and returns LAPACK's info.
template <class T>
int gesv(int n, int columns, T* a, int* pivots, T* b) {
  int info = 0;
  by_scalar<T>(sgesv_, dgesv_, cgesv_, zgesv_)(&n, &columns, a, &n, pivots, b, &n, &info);
  return info;
}

}  // namespace support
