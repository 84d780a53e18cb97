// Eigen, compiled once for each PERF_SCALAR and PERF_SIZE; a size of 0 is dynamic.
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/SVD>
#include <unsupported/Eigen/MatrixFunctions>

#include "peers.hpp"

namespace perf {
namespace {

using complex_float = std::complex<float>;
using complex_double = std::complex<double>;
using T = PERF_SCALAR;

constexpr int size = PERF_SIZE == any_size ? Eigen::Dynamic : PERF_SIZE;
using Matrix = Eigen::Matrix<T, size, size>;
using Vector = Eigen::Matrix<T, size, 1>;
using Sides = Eigen::Matrix<T, size, Eigen::Dynamic>;

using Map = Eigen::Map<Matrix>;

struct Work {
  Eigen::PartialPivLU<Matrix> lu;
  Vector x;
  Matrix in, out;
  Sides many;

  Work(int n, int sides) : lu(n), x(n), in(n, n), out(n, n), many(n, sides) {}

  /// Calls f(B of member m, room for a copy).
  template <class F>
  void with_sides(T* b, Index m, F f) {
    if (many.cols() == 1) return f(Eigen::Map<Vector>(b + m * x.size(), x.size()), x);
    f(Eigen::Map<Sides>(b + m * many.size(), many.rows(), many.cols()), many);
  }
};

/// Offers a loop of call(work, a, all of b, m, other).
template <class Call>
void loop(const char* operation, Call call) {
  const auto bind = [call](Buffers d) -> Run {
    return [=] {
      Work state(d.n, d.sides);
      for (Index m = 0; m < d.count; ++m) {
        const Index start = m * d.n * d.n;
        call(state, Map(static_cast<T*>(d.a) + start, d.n, d.n), static_cast<T*>(d.b), m,
             Map(static_cast<T*>(d.other) + start, d.n, d.n));
      }
    };
  };
  offer<T>(operation, PERF_SIZE == any_size ? "Eigen dynamic" : "Eigen fixed", bind, PERF_SIZE);
}

/// Only in double, as they take long to compile.
template <class Square>
void offer_spectra() {
  if constexpr (std::is_same_v<typename Square::Scalar, double>) {
    loop("eigh", [](Work& w, const Map& a, T*, Index, Map v) {
      v = Eigen::SelfAdjointEigenSolver<Square>(w.in = a).eigenvectors();
    });
    loop("svd", [](Work& w, const Map& a, T* b, Index m, Map u) {
      const Eigen::JacobiSVD<Square, Eigen::NoQRPreconditioner> svd(
          w.in = a, Eigen::ComputeFullU | Eigen::ComputeFullV);
      u = svd.matrixU();
      Map(b + m * a.size(), a.rows(), a.rows()) = svd.matrixV();
    });
  }
}

const bool offered = [] {
  loop("solve", [](Work& w, const Map& a, T* b, Index m, const Map&) {
    w.with_sides(b, m, [&](auto right, auto& x) { right = x = w.lu.compute(a).solve(right); });
  });
  loop("expm", [](Work& w, const Map& a, T*, Index, Map f) { f = w.out = (w.in = a).exp(); });
  loop("lu_factor", [](Work& w, Map a, T*, Index, const Map&) { a = w.lu.compute(a).matrixLU(); });
  loop("inverse", [](Work& w, const Map& a, T*, Index, Map x) { x = w.lu.compute(a).inverse(); });
  loop("determinant", [](Work& w, const Map& a, T* b, Index m, const Map&) {
    b[m] = w.lu.compute(a).determinant();
  });
  loop("triangular_solve", [](Work& w, Map a, T* b, Index m, const Map&) {
    w.with_sides(b, m,
                 [&](auto right, auto&) { a.triangularView<Eigen::Lower>().solveInPlace(right); });
  });
  loop("cholesky_factor", [](Work& w, Map a, T*, Index, const Map&) {
    a = Eigen::LLT<Eigen::Ref<Matrix>>(w.in = a).matrixLLT();
  });
  loop("gemm", [](Work&, const Map& a, T* b, Index m, Map c) {
    c.noalias() = a * Map(b + m * a.size(), a.rows(), a.rows());
  });
  loop("transpose", [](Work&, Map a, T*, Index, Map at) { at = a.transpose(); });
  offer_spectra<Matrix>();
  return true;
}();

}  // namespace
}  // namespace perf
