// Runs botrys on lists of plain matrices, in any scalar, layout and path, so that tests of the
// numerics need no templates. Every run also checks that inputs and gaps are left intact.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <dense.hpp>
#include <layouts.hpp>
#include <optional>
#include <random>
#include <vector>

namespace test {

using support::Dense;
using support::Exact;
using support::Layout;
using Matrices = std::vector<Dense>;
using Statuses = std::vector<int>;

inline constexpr Layout all_layouts[] = {Layout::rows, Layout::columns, Layout::left,
                                         Layout::padded, Layout::scattered};

/// What outputs and `info` hold before a call.
inline constexpr int untouched = 777;

enum class Route { own, team, vendor, automatic };

/// Whether the library has a vendor for the default execution space.
bool has_vendor();

/// A scalar type, and the path that is asked for.
struct Variant {
  bool single, complex;
  Route route;

  double epsilon() const { return single ? 0x1p-23 : 0x1p-52; }
  /// The powers of two just above the largest number, and at the smallest normal one.
  int max_exponent() const { return single ? 128 : 1024; }
  int min_exponent() const { return single ? -126 : -1022; }

  /// Rounded to the scalar type.
  Dense round(Dense a) const;
};

enum class Transform { none, transpose, adjoint };

struct How {
  Layout layout = Layout::rows;
  std::optional<Layout> output_layout{};
  Transform op = Transform::none;
  bool in_place = false;
  bool with_info = true;
  std::optional<std::vector<std::int64_t>> only{};
  std::size_t count = 0;            ///< Of the batch, where every input is shared.
  std::optional<Matrices> gamma{};  ///< As 1 x 1 matrices.
  bool upper = false;
  bool unit_diagonal = false;
  bool right = false;
  std::optional<double> tolerance{};
  bool periodic = false;
  bool pivot = true;
  bool residuals = false;  ///< least_squares gives a column of those in place of the rank.
  std::string* kernel =
      nullptr;  ///< Makes the call a dry run, and gets the kernel_name() of its plan.
};

struct Outcome {
  Matrices results;
  Statuses info;
  Matrices more{};    ///< The second output: pivots, logarithms, R or ranks.
  Matrices values{};  ///< Eigenvalues or singular values, as a column.
};

/// A list of one matrix is shared.
Outcome solve(Variant variant, const Matrices& a, const Matrices& b, const How& how = {});
Outcome expm(Variant variant, const Matrices& a, const How& how = {});

/// `results` is L, and `more` F.
Outcome expm_frechet(Variant variant, const Matrices& a, const Matrices& e, const How& how = {});
Outcome expm_adjoint(Variant variant, const Matrices& a, const Matrices& f_bar,
                     const How& how = {});
Outcome phi(Variant variant, int k, const Matrices& a, const How& how = {});
/// Each result has phi_0 to phi_k, one below the other.
Outcome phi_all(Variant variant, int k, const Matrices& a, const How& how = {});
/// Times are 1 x 1 matrices.
Outcome expm_times(Variant variant, const Matrices& a, const Matrices& t, const How& how = {});
Outcome expm_multiply(Variant variant, const Matrices& a, const Matrices& t, const Matrices& b,
                      const How& how = {});

/// `results` is B_bar, and `more` A_bar. A gradient is summed if its input is said to be shared.
Outcome solve_adjoint(Variant variant, const Matrices& a, const Matrices& x, const Matrices& x_bar,
                      bool shared_b, const How& how = {});
Outcome inverse(Variant variant, const Matrices& a, const How& how = {});
Outcome lu_factor(Variant variant, const Matrices& a, const How& how = {});
Outcome lu_solve(Variant variant, const Matrices& lu, const Matrices& pivots, const Matrices& b,
                 const How& how = {});
Outcome determinant(Variant variant, const Matrices& a, const How& how = {});
Outcome log_determinant(Variant variant, const Matrices& a, const How& how = {});
Outcome rcond(Variant variant, const Matrices& a, const How& how = {});
Outcome triangular_solve(Variant variant, const Matrices& t, const Matrices& b,
                         const How& how = {});
Outcome cholesky_factor(Variant variant, const Matrices& a, const How& how = {});
Outcome cholesky_solve(Variant variant, const Matrices& l, const Matrices& b, const How& how = {});
Outcome qr(Variant variant, const Matrices& a, int inner, const How& how = {});
Outcome least_squares(Variant variant, const Matrices& a, const Matrices& b, const How& how = {});
Outcome gemm(Variant variant, Exact alpha, const Matrices& a, const Matrices& b, Exact beta,
             const Matrices& c, Transform op_b, const How& how = {});
Outcome transpose(Variant variant, const Matrices& a, const How& how = {});

inline constexpr Transform all_transforms[] = {Transform::none, Transform::transpose,
                                               Transform::adjoint};

Dense apply(Transform op, const Dense& a);

/// Each member must have status 0 and a backward error of a few roundings, growing slowly with n.
void expect_solved(const Outcome& outcome, const Matrices& a, const Matrices& b, double epsilon,
                   Transform op = Transform::none);

/// A member must be finite if its status is 0, and else all NaN.
void expect_statuses(const Outcome& outcome, const Statuses& expected);

/// The last column must be all NaN, and the others as expected.
void expect_last_column_spoilt(const Dense& x, const Dense& expected, double tolerance);

bool all_nan(const Dense& a);
bool is_untouched(const Dense& a);

/// A test that runs in every variant, with its own seeded random numbers.
class EveryVariant : public testing::TestWithParam<Variant> {
 protected:
  static Variant variant() { return GetParam(); }
  /// Only our own kernels promise a matrix the same bits in any batch and layout.
  static bool reproducible() { return variant().route != Route::vendor; }
  static bool same(const Dense& a, const Dense& b) {
    return reproducible() ? a == b : relative_error(a, b) < std::sqrt(epsilon());
  }
  static double epsilon() { return variant().epsilon(); }

  static Outcome solve(const Matrices& a, const Matrices& b, const How& how = {}) {
    return test::solve(variant(), a, b, how);
  }
  static Outcome expm(const Matrices& a, const How& how = {}) {
    return test::expm(variant(), a, how);
  }

  /// Entries uniform in (-1, 1).
  Dense random(int rows, int columns);
  Matrices random(int count, int rows, int columns);
  Dense random_with_norm(int n, long double norm);

 private:
  std::mt19937_64 generator_{2027};
};

std::vector<Variant> all_variants();
std::string variant_name(const testing::TestParamInfo<Variant>& info);
void PrintTo(const Variant& variant, std::ostream* out);

#define TEST_EVERY_VARIANT(Suite)       \
  class Suite : public EveryVariant {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(all_variants()), variant_name)

inline std::vector<Variant> own_variants() {
  std::vector<Variant> variants = all_variants();
  std::erase_if(variants, [](Variant variant) { return variant.route == Route::vendor; });
  return variants;
}

/// For calls that have no vendor path.
#define TEST_OWN_VARIANTS(Suite)        \
  class Suite : public EveryVariant {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(own_variants()), variant_name)

}  // namespace test
