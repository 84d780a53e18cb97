// The system's LAPACK, and oneMKL where CMake found it. The two define the same names, so oneMKL
// is opened at run time.
#include <dlfcn.h>

#include <algorithm>
#include <complex>
#include <stdexcept>

#include "peers.hpp"

namespace perf {
namespace {

template <class T>
void offer_loop(const std::string& name, support::Gesv* gesv) {
  offer<T>(SolvePeer{name, [gesv](int n, Index count, void* a, void* b) -> Run {
                       return [=, pivots = std::vector<int>(n)]() mutable {
                         const int one = 1;
                         int info = 0;
                         for (Index m = 0; m < count; ++m) {
                           gesv(&n, &one, static_cast<T*>(a) + m * n * n, &n, pivots.data(),
                                static_cast<T*>(b) + m * n, &n, &info);
                         }
                       };
                     }});
}

#ifdef PERF_MKL_LIBRARY
template <class T, class Function>
Function* mkl_function(const std::string& name) {
  static void* const library = dlopen(PERF_MKL_LIBRARY, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  const std::string full_name = support::by_scalar<T>('s', 'd', 'c', 'z') + name;
  void* function = library == nullptr ? nullptr : dlsym(library, full_name.c_str());
  if (function == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function*>(function);
}

/// oneMKL's batched calls, on pieces that stay in the cache between the two.
template <class T>
void offer_mkl() {
  using In = const int*;
  const auto getrf =
      mkl_function<T, void(In, In, T*, In, In, int*, In, In, int*)>("getrf_batch_strided");
  const auto getrs =
      mkl_function<T, void(const char*, In, In, T*, In, In, In, In, T*, In, In, In, int*)>(
          "getrs_batch_strided");
  offer_loop<T>("oneMKL", mkl_function<T, support::Gesv>("gesv"));
  offer<T>(SolvePeer{"oneMKL batch", [=](int n, Index count, void* a, void* b) -> Run {
                       const int one = 1, entries = n * n, most = std::max(2, 32768 / entries);
                       return [=, pivots = std::vector<int>(Index{most} * n),
                               info = std::vector<int>(most)]() mutable {
                         for (Index m = 0; m < count; m += most) {
                           const int piece = static_cast<int>(std::min<Index>(most, count - m));
                           T* lu = static_cast<T*>(a) + m * entries;
                           getrf(&n, &n, lu, &n, &entries, pivots.data(), &n, &piece, info.data());
                           getrs("N", &n, &one, lu, &n, &entries, pivots.data(), &n,
                                 static_cast<T*>(b) + m * n, &n, &n, &piece, info.data());
                         }
                       };
                     }});
}
#endif

template <class... T>
void offer_all() {
  using namespace support;
  (offer_loop<T>("OpenBLAS", by_scalar<T>(sgesv_, dgesv_, cgesv_, zgesv_)), ...);
#ifdef PERF_MKL_LIBRARY
  (offer_mkl<T>(), ...);
#endif
}

const bool offered = (offer_all<float, double, std::complex<float>, std::complex<double>>(), true);

template <class T>
void square_with(support::Gemm* gemm, int n, const T* a, T* c) {
  const T one = 1, zero = 0;
  gemm("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, c, &n);
}

}  // namespace

void square(int n, const float* a, float* c) { square_with(support::sgemm_, n, a, c); }
void square(int n, const double* a, double* c) { square_with(support::dgemm_, n, a, c); }

}  // namespace perf
