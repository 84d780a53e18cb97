// Eigen, compiled once for each PERF_SCALAR and PERF_SIZE; a size of 0 is dynamic.
#include <Eigen/LU>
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

Run bind_solve(int n, Index count, void* a, void* b) {
  return [=] {
    Eigen::PartialPivLU<Matrix> lu(n);
    Vector x(n);
    for (Index m = 0; m < count; ++m) {
      Eigen::Map<Vector> right(static_cast<T*>(b) + m * n, n);
      x = lu.compute(Eigen::Map<const Matrix>(static_cast<T*>(a) + m * n * n, n, n)).solve(right);
      right = x;
    }
  };
}

Run bind_expm(int n, Index count, const void* a, void* f) {
  return [=] {
    Matrix in(n, n), out(n, n);
    for (Index m = 0; m < count; ++m) {
      in = Eigen::Map<const Matrix>(static_cast<const T*>(a) + m * n * n, n, n);
      out = in.exp();
      Eigen::Map<Matrix>(static_cast<T*>(f) + m * n * n, n, n) = out;
    }
  };
}

const bool offered = [] {
  const char* name = PERF_SIZE == any_size ? "Eigen dynamic" : "Eigen fixed";
  offer<T>(SolvePeer{name, bind_solve}, PERF_SIZE);
  offer<T>(ExpmPeer{name, bind_expm}, PERF_SIZE);
  return true;
}();

}  // namespace
}  // namespace perf
