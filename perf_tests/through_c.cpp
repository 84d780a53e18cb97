#include "through_c.hpp"

#include <map>
#include <stdexcept>

namespace perf {

Run through_c(const std::string& operation, const CArrays& arrays) {
  using D = const CArrays&;
  static const double one = 1, zero = 0;
  static const std::map<std::string, int (*)(D)> calls{
      {"solve", [](D d) { return botrys_solve(d.a, d.b, d.x, d.info, nullptr); }},
      {"expm", [](D d) { return botrys_expm(d.a, d.other, d.info, nullptr); }},
      {"lu_factor", [](D d) { return botrys_lu_factor(d.a, d.a, d.pivots, d.info, nullptr); }},
      {"lu_solve", [](D d) { return botrys_lu_solve(d.a, d.pivots, d.b, d.x, d.info, nullptr); }},
      {"solve_adjoint",
       [](D d) { return botrys_solve_adjoint(d.a, d.b, d.b, d.other, d.x, d.info, nullptr); }},
      {"inverse", [](D d) { return botrys_inverse(d.a, d.other, d.info, nullptr); }},
      {"determinant", [](D d) { return botrys_determinant(d.a, d.values, nullptr); }},
      {"rcond", [](D d) { return botrys_rcond(d.a, d.reals, nullptr); }},
      {"triangular_solve",
       [](D d) { return botrys_triangular_solve(d.a, d.b, d.x, d.info, nullptr); }},
      {"cholesky_factor", [](D d) { return botrys_cholesky_factor(d.a, d.a, d.info, nullptr); }},
      {"cholesky_solve", [](D d) { return botrys_cholesky_solve(d.a, d.b, d.x, d.info, nullptr); }},
      {"gemm",
       [](D d) {
         return botrys_gemm(botrys_number(BOTRYS_DOUBLE, &one), d.a, d.x,
                            botrys_number(BOTRYS_DOUBLE, &zero), d.other, nullptr);
       }},
      {"transpose", [](D d) { return botrys_transpose(d.a, d.other, nullptr); }},
      {"qr", [](D d) { return botrys_qr(d.a, d.x, d.other, nullptr); }},
      {"least_squares", [](D d) {
         return botrys_least_squares(d.a, d.b, d.x, d.info, botrys_none(), botrys_none(), nullptr);
       }}};
  const auto found = calls.find(operation);
  if (found == calls.end()) return {};
  return [=, call = found->second] {
    if (call(arrays) != BOTRYS_OK) throw std::runtime_error(botrys_error());
  };
}

}  // namespace perf
