// solve and expm on column-major doubles through C++ and through C, for languages.py to time.
#include <botrys.h>

#include <botrys/botrys.hpp>
#include <layouts.hpp>

namespace {

const auto matrices = [](double* data, int count, int rows, int columns) {
  return Kokkos::View<double***, Kokkos::LayoutStride>(
      data, support::strides<Kokkos::LayoutStride>(support::Layout::columns, count, rows, columns));
};

botrys_array c_matrices(double* data, int count, int rows, int columns) {
  return botrys_matrices(BOTRYS_DOUBLE, data, count, rows, columns, rows);
}

}  // namespace

extern "C" {

int cpp_solve(int count, int n, double* a, double* b, double* x, int* codes) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int*> info(codes, count);
  botrys::solve(exec, matrices(a, count, n, n), matrices(b, count, n, 1), matrices(x, count, n, 1),
                info);
  return botrys::summarize(exec, info).code;
}

int cpp_expm(int count, int n, double* a, double* f, int* codes) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int*> info(codes, count);
  botrys::expm(exec, matrices(a, count, n, n), matrices(f, count, n, n), info);
  return botrys::summarize(exec, info).code;
}

int c_solve(int count, int n, double* a, double* b, double* x, int* codes) {
  const botrys_array info = botrys_values(BOTRYS_INT32, codes, count);
  const int code = botrys_solve(c_matrices(a, count, n, n), c_matrices(b, count, n, 1),
                                c_matrices(x, count, n, 1), info, nullptr);
  return code + botrys_check(info, nullptr);
}

int c_expm(int count, int n, double* a, double* f, int* codes) {
  const botrys_array info = botrys_values(BOTRYS_INT32, codes, count);
  const int code =
      botrys_expm(c_matrices(a, count, n, n), c_matrices(f, count, n, n), info, nullptr);
  return code + botrys_check(info, nullptr);
}
}
