// The system's LAPACK, and oneMKL where CMake found it. The two define the same names, so oneMKL
// is opened at run time.
#include <dlfcn.h>

#include <algorithm>
#include <complex>
#include <stdexcept>

#include "peers.hpp"

namespace perf {
namespace {

/// A LAPACK or BLAS routine, all of whose arguments are pointers.
struct Routine {
  void* address;

  template <class... Arguments>
  void operator()(Arguments*... arguments) const {
    reinterpret_cast<void (*)(Arguments * ...)>(address)(arguments...);
  }
};

template <class T>
Routine routine(void* library, const std::string& name) {
  void* address = dlsym(library, (support::by_scalar<T>('s', 'd', 'c', 'z') + name).c_str());
  if (address == nullptr) throw std::runtime_error(dlerror());
  return {address};
}

/// One matrix, and room for all else that a routine asks for.
template <class T>
struct One {
  int n, sides, one = 1, info = 0, size = 64 * n + 64;
  T *a = nullptr, *b = nullptr, *other = nullptr;
  int* pivots = nullptr;
  T unit = 1, zero = 0;
  std::vector<T> work = std::vector<T>(size), more = std::vector<T>(4 * n);
};

template <class T>
void offer_loops(const std::string& name, void* library) {
  const auto loop = [&](const char* operation, const std::string& first, const std::string& second,
                        auto call) {
    const Routine f = routine<T>(library, first + '_'), g = routine<T>(library, second + '_');
    offer<T>(operation, name, [=](Buffers d) -> Run {
      return [=, m = One<T>{d.n, d.sides}]() mutable {
        for (Index i = 0; i < d.count; ++i) {
          m.a = static_cast<T*>(d.a) + i * d.n * d.n;
          m.other = static_cast<T*>(d.other) + i * d.n * d.n;
          m.b = static_cast<T*>(d.b) + i * d.n * d.sides;
          m.pivots = d.pivots + i * d.n;
          call(f, g, m);
        }
      };
    });
  };
  using M = One<T>&;
  constexpr bool real = std::is_arithmetic_v<T>;
  const auto getrf = [](Routine f, Routine, M m) { f(&m.n, &m.n, m.a, &m.n, m.pivots, &m.info); };
  loop("solve", "gesv", "gesv",
       [](Routine f, Routine, M m) { f(&m.n, &m.sides, m.a, &m.n, m.pivots, m.b, &m.n, &m.info); });
  loop("lu_factor", "getrf", "getrf", getrf);
  loop("determinant", "getrf", "getrf", getrf);
  loop("lu_solve", "getrs", "getrs", [](Routine f, Routine, M m) {
    f("N", &m.n, &m.sides, m.a, &m.n, m.pivots, m.b, &m.n, &m.info);
  });
  const Routine outer = routine<T>(library, real ? "ger_" : "gerc_");
  loop("solve_adjoint", "getrf", "getrs", [=](Routine f, Routine g, M m) {
    getrf(f, g, m);
    g("C", &m.n, &m.sides, m.a, &m.n, m.pivots, m.b, &m.n, &m.info);
    outer(&m.n, &m.n, &m.unit, m.b, &m.one, m.b, &m.one, m.other, &m.n);
  });
  loop("inverse", "getrf", "getri", [=](Routine f, Routine g, M m) {
    getrf(f, g, m);
    g(&m.n, m.a, &m.n, m.pivots, m.work.data(), &m.size, &m.info);
  });
  loop("rcond", "getrf", "gecon", [=](Routine f, Routine g, M m) {
    getrf(f, g, m);
    g("1", &m.n, m.a, &m.n, &m.unit, m.b, m.work.data(), m.more.data(), &m.info);
  });
  loop("triangular_solve", "trsv", "trsm", [](Routine f, Routine g, M m) {
    if (m.sides == 1) return f("L", "N", "N", &m.n, m.a, &m.n, m.b, &m.one);
    g("L", "L", "N", "N", &m.n, &m.sides, &m.unit, m.a, &m.n, m.b, &m.n);
  });
  loop("cholesky_factor", "potrf", "potrf",
       [](Routine f, Routine, M m) { f("L", &m.n, m.a, &m.n, &m.info); });
  loop("cholesky_solve", "potrs", "potrs",
       [](Routine f, Routine, M m) { f("L", &m.n, &m.sides, m.a, &m.n, m.b, &m.n, &m.info); });
  loop("gemm", "gemm", "gemm", [](Routine f, Routine, M m) {
    f("N", "N", &m.n, &m.n, &m.n, &m.unit, m.a, &m.n, m.b, &m.n, &m.zero, m.other, &m.n);
  });
  loop("qr", "geqrf", real ? "orgqr" : "ungqr", [](Routine f, Routine g, M m) {
    f(&m.n, &m.n, m.a, &m.n, m.more.data(), m.work.data(), &m.size, &m.info);
    std::copy_n(m.a, m.n * m.n, m.other);
    g(&m.n, &m.n, &m.n, m.a, &m.n, m.more.data(), m.work.data(), &m.size, &m.info);
  });
  loop("least_squares", "gelsy", "gelsy", [](Routine f, Routine, M m) {
    int rank = 0;  // the real routines take `more` for their info
    std::fill_n(m.pivots, m.n, 0);
    f(&m.n, &m.n, &m.sides, m.a, &m.n, m.b, &m.n, m.pivots, &m.zero, &rank, m.work.data(), &m.size,
      m.more.data(), &m.info);
  });
  offer<T>("shared_solve", name, [gesv = routine<T>(library, "gesv_")](Buffers d) -> Run {
    return [=]() mutable {
      int columns = static_cast<int>(d.count), info = 0;
      gesv(&d.n, &columns, d.a, &d.n, d.pivots, d.b, &d.n, &info);
    };
  });
}

/// By the QR iteration, and by divide and conquer. `b` is a matrix, which gets Vh.
template <class T>
void offer_spectra(const std::string& name, void* library) {
  constexpr bool real = std::is_arithmetic_v<T>;
  const auto loop = [&](const char* operation, const std::string& driver, const char* job) {
    const Routine f = routine<T>(library, driver + '_');
    offer<T>(operation, name + ' ' + driver, [=](Buffers d) -> Run {
      const int n = d.n, room = 8 * n * n + 200 * n;
      return [=, work = std::vector<T>(2 * room + n), ints = std::vector<int>(room)]() mutable {
        // The complex routines take an array of reals too, after their workspace.
        T *const reals = work.data() + room, *const values = reals + room;
        int info = 0;
        for (Index m = 0; m < d.count; ++m) {
          T *const a = static_cast<T*>(d.a) + m * n * n,
                   *const u = static_cast<T*>(d.other) + m * n * n,
                   *const vh = static_cast<T*>(d.b) + m * n * n;
          const auto heev = [&](auto*... more) {
            f(job, "L", &n, a, &n, values, work.data(), &room, more..., &info);
          };
          const auto gesvd = [&](auto*... more) {
            f(job, job, &n, &n, a, &n, values, u, &n, vh, &n, work.data(), &room, more..., &info);
          };
          const auto gesdd = [&](auto*... more) {
            f(job, &n, &n, a, &n, values, u, &n, vh, &n, work.data(), &room, more..., ints.data(),
              &info);
          };
          if (driver.ends_with("ev")) {
            real ? heev() : heev(reals);
          } else if (driver.ends_with("evd")) {
            real ? heev(ints.data(), &room) : heev(reals, &room, ints.data(), &room);
          } else if (driver.ends_with("svd")) {
            real ? gesvd() : gesvd(reals);
          } else {
            real ? gesdd() : gesdd(reals);
          }
        }
      };
    });
  };
  const std::string heev = real ? "syev" : "heev";
  for (const std::string& driver : {heev, heev + 'd'}) loop("eigh", driver, "V");
  loop("eigvalsh", heev, "N");
  for (const char* driver : {"gesvd", "gesdd"}) loop("svd", driver, "S");
  loop("singular_values", "gesvd", "N");
}

template <class T>
void offer_bands(const std::string& name, void* library) {
  const Routine gtsv = routine<T>(library, "gtsv_"), gbsv = routine<T>(library, "gbsv_");
  const auto loop = [&](const char* operation, bool shared, auto call) {
    offer<T>(operation, name, [=](Buffers d) -> Run {
      return [=] {
        const int columns = shared ? static_cast<int>(d.count) : 1;
        for (Index m = 0; m < d.count; m += columns)
          call(d, m, static_cast<T*>(d.a), static_cast<T*>(d.b) + m * d.n, columns);
      };
    });
  };
  const auto tridiagonal = [=](const Buffers& d, Index m, T* a, T* b, int columns) {
    const Index apart = d.count / columns * d.n;
    int info = 0;
    gtsv(&d.n, &columns, a + m * d.n + 1, a + m * d.n + apart, a + m * d.n + 2 * apart, b, &d.n,
         &info);
  };
  loop("tridiagonal", false, tridiagonal);
  loop("shared_tridiagonal", true, tridiagonal);
  loop("band", false, [=](const Buffers& d, Index m, T* a, T* b, int columns) {
    int rows = 3 * d.width + 1, info = 0;
    gbsv(&d.n, &d.width, &d.width, &columns, a + m * rows * d.n, &rows, d.pivots, b, &d.n, &info);
  });
}

/// oneMKL's batched calls, on pieces that stay in the cache between the two.
template <class T>
void offer_mkl_batch(void* library) {
  const Routine getrf = routine<T>(library, "getrf_batch_strided"),
                getrs = routine<T>(library, "getrs_batch_strided");
  for (const std::string operation : {"solve", "lu_factor", "lu_solve"}) {
    offer<T>(operation, "oneMKL batch", [=](Buffers d) -> Run {
      const int n = d.n, entries = n * n, step = n * d.sides, most = std::max(2, 32768 / entries);
      return [=, info = std::vector<int>(most)]() mutable {
        for (Index m = 0; m < d.count; m += most) {
          const int piece = static_cast<int>(std::min<Index>(most, d.count - m));
          T* lu = static_cast<T*>(d.a) + m * entries;
          int* pivots = d.pivots + (operation == "solve" ? 0 : m * n);
          if (operation != "lu_solve")
            getrf(&n, &n, lu, &n, &entries, pivots, &n, &piece, info.data());
          if (operation == "lu_factor") continue;
          getrs("N", &n, &d.sides, lu, &n, &entries, pivots, &n, static_cast<T*>(d.b) + m * step,
                &n, &step, &piece, info.data());
        }
      };
    });
  }
}

template <class... T>
void offer_all() {
  (offer_loops<T>("OpenBLAS", RTLD_DEFAULT), ...);
  (offer_bands<T>("OpenBLAS", RTLD_DEFAULT), ...);
  (offer_spectra<T>("OpenBLAS", RTLD_DEFAULT), ...);
#ifdef PERF_MKL_LIBRARY
  void* mkl = dlopen(PERF_MKL_LIBRARY, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (mkl == nullptr) throw std::runtime_error(dlerror());
  (offer_loops<T>("oneMKL", mkl), ...);
  (offer_mkl_batch<T>(mkl), ...);
  (offer_bands<T>("oneMKL", mkl), ...);
  (offer_spectra<T>("oneMKL", mkl), ...);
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
