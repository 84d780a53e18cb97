// Every kernel of every table runs, and keeps the contract; see table_walk.hpp.
#include "band_driver.hpp"
#include "ops/band/problem.hpp"
#include "ops/block_tridiagonal/problem.hpp"
#include "ops/cholesky/problem.hpp"
#include "ops/expm/problem.hpp"
#include "ops/gemm/problem.hpp"
#include "ops/lu/problem.hpp"
#include "ops/qr/problem.hpp"
#include "ops/solve/problem.hpp"
#include "ops/spectral/problem.hpp"
#include "spectral_driver.hpp"
#include "table_walk.hpp"

namespace test {
namespace {

using namespace botrys::detail;
using Noise = std::function<Dense(int, int)>;
using Batch = const test::Matrices&;

/// It also serves as triangular factors, and as one triangle of a positive definite matrix.
Dense near_identity(int n, const Noise& noise) {
  return Dense::identity(n) + 0.25L / n * noise(n, n);
}

Dense needs_pivoting(int n, const Noise& noise) {
  const Dense a = near_identity(n, noise);
  return Dense::from(n, n, [&](int i, int j) { return a((i + 1) % n, j); });
}

/// With two diagonals below the main one, and one above.
constexpr Widths widths{2, 1};

Dense band(int n, const Noise& noise) {
  return noise(4, n) + Dense::from(4, n, [](int row, int) { return row == 1 ? 8 : 0; });
}

Dense tridiagonal(int n, const Noise& noise) {
  return noise(n, 3) + Dense::from(n, 3, [](int, int j) { return j == 1 ? 6 : 0; });
}

Dense three_block_rows(int n, const Noise& noise) {
  return 0.1L / n * noise(3 * n, 3 * n) +
         Dense::from(3 * n, 3 * n, [&](int i, int j) { return j == n + i % n ? 1 : 0; });
}

/// Valid row interchanges for each member, within each block of n rows.
test::Matrices pivots_for(Batch a, int n) {
  return {a.size(),
          Dense::from(a[0].rows, 1, [&](int i, int) { return std::max(i % n + 1, n - i % n); })};
}

template <auto Call>
Outcome of_a(Variant variant, Batch a, Batch /*b*/, const How& how) {
  return Call(variant, a, how);
}

TEST(KernelTables, Lu) {
  walk_table<LuProblem<double>>(
      {{needs_pivoting, of_a<lu_factor>}, {needs_pivoting, of_a<determinant>, 0, 50}});
}

TEST(KernelTables, Solve) {
  const auto getrs = [](Variant variant, Batch lu, Batch b, const How& how) {
    return lu_solve(variant, lu, pivots_for(lu, lu[0].rows), b, how);
  };
  walk_table<SolveProblem<double>>({{needs_pivoting, solve, 1, 97},
                                    {near_identity, getrs, 1, 50},
                                    {near_identity, triangular_solve, 1, 13},
                                    {near_identity, cholesky_solve, 1, 20},
                                    {needs_pivoting, of_a<inverse>, 0, 50}});
}

TEST(KernelTables, Cholesky) {
  walk_table<CholeskyProblem<double>>({{near_identity, of_a<cholesky_factor>}});
}

TEST(KernelTables, Gemm) {
  const auto square = [](Variant variant, Batch a, Batch, const How& how) {
    return gemm(variant, 1, a, test::Matrices(a.size(), a[0]), 0, a, Transform::none, how);
  };
  walk_table<GemmProblem<double>>(
      {{.matrix = needs_pivoting, .call = square, .largest = 50, .updates = true},
       {needs_pivoting, of_a<transpose>, 0, 50}});
}

TEST(KernelTables, Spectral) {
  const auto root = [](Variant variant, const Matrices& a, const Matrices&, const How& how) {
    return hermitian_function(variant, botrys::Function::sqrt(), a, how);
  };
  const auto factors = [](Variant variant, const Matrices& a, const Matrices&, const How& how) {
    return polar(variant, a, false, how);
  };
  walk_table<HermitianProblem<double>>({{.matrix = near_identity,
                                         .call = root,
                                         .largest = 33,
                                         .has_vendor = false,
                                         .roundings = 6}});
  walk_table<SingularProblem<double>>({{.matrix = near_identity,
                                        .call = factors,
                                        .largest = 33,
                                        .has_vendor = false,
                                        .roundings = 6}});
}

TEST(KernelTables, Qr) {
  const auto call = [](Variant variant, Batch a, Batch, const How& how) {
    return qr(variant, a, a[0].rows, how);
  };
  walk_table<QrProblem<double>>({{near_identity, call, 0, 50}});
}

TEST(KernelTables, LeastSquares) {
  walk_table<LeastSquaresProblem<double>>({{needs_pivoting, least_squares, 1, 33}});
}

TEST(KernelTables, ExponentialFamily) {
  const test::Matrices time{{{0.75}}};
  const auto frechet = [](Variant variant, Batch a, Batch, const How& how) {
    return expm_frechet(variant, a, a, how);
  };
  const auto phi_2 = [](Variant variant, Batch a, Batch, const How& how) {
    return phi(variant, 2, a, how);
  };
  const auto times = [&](Variant variant, Batch a, Batch, const How& how) {
    return expm_times(variant, a, time, how);
  };
  const auto action = [&](Variant variant, Batch a, Batch b, const How& how) {
    return expm_multiply(variant, a, time, b, how);
  };
  walk_table<ExpmProblem<double>>({{needs_pivoting, of_a<expm>, 0, 50}});
  walk_table<FrechetProblem<double>>({{needs_pivoting, frechet, 0, 33}});
  walk_table<PhiProblem<double>>({{needs_pivoting, phi_2, 0, 33}});
  walk_table<TimesProblem<double>>({{needs_pivoting, times, 0, 33}});
  walk_table<MultiplyProblem<double>>({{needs_pivoting, action, 1, 33}});
}

TEST(KernelTables, Bands) {
  const auto gbtrf = [](Variant variant, Batch ab, Batch, const How& how) {
    return banded_factor(variant, widths, ab, how);
  };
  const auto gbsv = [](Variant variant, Batch ab, Batch b, const How& how) {
    return banded_solve(variant, widths, ab, b, how);
  };
  walk_table<BandLuProblem<double>>({{band, gbtrf, 0, 97, false}});
  walk_table<BandSolveProblem<double>>(
      {{band, gbsv, 1, 97, false}, {tridiagonal, tridiagonal_solve, 1, 97, false}});
}

TEST(KernelTables, BlockTridiagonal) {
  const auto by_factors = [](Variant variant, Batch rows, Batch b, const How& how) {
    return block_tridiagonal_lu_solve(variant, {rows, {}, pivots_for(rows, rows[0].columns / 3)}, b,
                                      how);
  };
  walk_table<BlockLuProblem<double>>({{.matrix = three_block_rows,
                                       .call = of_a<block_tridiagonal_factor>,
                                       .largest = 20,
                                       .updates = true}});
  walk_table<BlockSolveProblem<double>>({{three_block_rows, by_factors, 3, 20}});
}

}  // namespace
}  // namespace test
