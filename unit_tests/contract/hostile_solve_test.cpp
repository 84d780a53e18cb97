// A search among singular, nearly singular, graded, huge and subnormal systems, judged exactly. A
// regular one must be solved with a small backward error, and nearly every singular one flagged.
#include <botrys/detail/core/status_codes.hpp>
#include <functional>

#include "exact_rank.hpp"
#include "search.hpp"

namespace test {
namespace {

using Given = const Matrices&;

enum class Form { general, positive, band };

struct Method {
  Form form;
  std::function<Outcome(Given a, Given b, const How& how)> solve;
  Widths widths{1000, 1000};
  int block = 0;               ///< If not 0, the matrix is block tridiagonal.
  bool keeps_factors = false;  ///< In the scalar itself, where they may grow or leave its range.
};

class HostileSolve : public Search {
 protected:
  void run(const Method& method) {
    const int all = problems(250);
    int singular = 0, missed = 0;
    for (int left = all; left > 0 && !HasFailure();) {
      const int size = 2 + below(1 + below(1 + below(below(20) == 0 ? 280 : 60)));
      const int n = method.block == 0 ? size : (size / method.block + 1) * method.block;
      const int count = 1 + below(std::min(left, 1 + 2000 / (20 + n * n / 4))),
                sides = below(4) > 0 ? 1 : 3;
      Matrices a, b;
      std::vector<Made> made;
      for (int m = 0; m < count; ++m) {
        made.push_back({below(5), below(2) == 0, below(6)});
        a.push_back(matrix(method, made.back(), n));
        b.push_back(side(a.back(), sides));
      }
      const Outcome outcome = method.solve(a, b, any_layouts());
      for (int m = 0; m < count; ++m) {
        const int status = outcome.info[m];
        SCOPED_TRACE(testing::Message()
                     << "n " << n << ", family " << made[m].family << ", nudged " << made[m].nudged
                     << ", scaling " << made[m].scaling << ", status " << status);
        if (is_singular(a[m])) {
          ++singular;
          missed += status == 0 ? 1 : 0;
        } else if (status != 0 && !may_refuse(method, made[m], status)) {
          ADD_FAILURE() << "a regular matrix was refused";
        }
        EXPECT_TRUE(status == 0 ? solves(a[m], b[m], outcome.results[m],
                                         made[m].family == growing ? 1024 : 30)
                                : all_nan(outcome.results[m]));
      }
      left -= count;
    }
    RecordProperty("problems", all);
    RecordProperty("singular", singular);
    RecordProperty("missed", missed);
    EXPECT_LE(missed, singular * (variant().single ? 0.1 : 0.01));
  }

 private:
  enum Family { repeated_column, repeated_row, product, laplacian, growing };
  enum Scaling { rows = 2, rows_and_columns, huge, subnormal };

  struct Made {
    int family;
    bool nudged;  ///< By a last few bits, off the singular matrix.
    int scaling;
  };

  static bool may_refuse(const Method& method, Made made, int status) {
    using namespace botrys::status;
    // In a band, the inverse of Wilkinson's matrix grows exponentially.
    if (!method.keeps_factors)
      return method.form == Form::band && made.family == growing && status == overflow;
    return (made.scaling == huge && status == overflow) ||
           (made.scaling == subnormal && status > 0) ||
           (made.family == growing && (status == inaccurate || status == overflow));
  }

  static bool has(const Method& method, int i, int j) {
    if (method.block != 0) return std::abs(i / method.block - j / method.block) <= 1;
    return i - j <= method.widths.below && j - i <= method.widths.above;
  }

  Dense integers(const Method& method, int rows, int columns) {
    return Dense::from(rows, columns,
                       [&](int i, int j) { return has(method, i, j) ? integer(9) : 0; });
  }

  /// All are exactly singular, but for Wilkinson's matrix.
  Dense family(const Method& method, int kind, int n) {
    if (kind == laplacian) {
      Dense a(n, n);
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j < i; ++j) {
          if (!has(method, i, j) || !has(method, j, i) || (j + 1 < i && below(3) > 0)) continue;
          const long double weight = 1 + below(9);
          a(i, j) = a(j, i) = -weight;
          a(i, i) += weight;
          a(j, j) += weight;
        }
      }
      return a;
    }
    if (method.form == Form::positive) {
      Dense root = integers(method, n, kind == product ? n - 1 : 2 * n);
      const int i = below(n), other = (i + 1 + below(n - 1)) % n;
      for (int j = 0; kind != product && j < root.columns; ++j) root(i, j) = root(other, j);
      return root * transposed(root, true);
    }
    if (kind == growing) {
      return Dense::from(n, n, [&](int i, int j) {
        return !has(method, i, j) ? 0 : i == j || j == n - 1 ? 1 : i > j ? -1 : 0;
      });
    }
    if (method.form == Form::band) {  // with a null vector of signs, on the right or the left
      Dense a = integers(method, n, n);
      const Dense signs = Dense::from(n, 1, [&](int, int) { return 2 * below(2) - 1; });
      const Dense sums = (kind == repeated_row ? transposed(a) : a) * signs;
      for (int i = 0; i < n; ++i) a(i, i) -= sums(i, 0) * signs(i, 0);
      return a;
    }
    if (kind == product) {
      const int rank = std::max(1, n - 1 - below(2));
      return integers(method, n, rank) * integers(method, rank, n);
    }
    Dense a = random(n, n);
    const int j = below(n), other = (j + 1 + below(n - 1)) % n;
    for (int i = 0; i < n; ++i) a(i, j) = a(i, other);
    return kind == repeated_row ? transposed(a) : a;
  }

  Dense matrix(const Method& method, Made made, int n) {
    Dense a = family(method, made.family, n);
    if (made.nudged) {
      const int k = below(n);
      a(k, k) += std::ldexp(epsilon() * (1 + std::abs(a(k, k))), below(variant().single ? 12 : 30));
    }
    a = variant().round(a);
    const bool positive = method.form == Form::positive;
    if (made.scaling == rows || made.scaling == rows_and_columns) {
      const int range = 1 + below(variant().max_exponent() / 4);
      std::vector<int> exponents(2 * static_cast<std::size_t>(n));
      for (int& e : exponents) e = below(2 * range) - range;
      return Dense::from(n, n, [&](int i, int j) {
        const int of_column = positive ? exponents[j] : made.scaling == rows ? 0 : exponents[n + j];
        return std::ldexp(1.0L, exponents[i] + of_column) * a(i, j);
      });
    }
    // Rounding to subnormal numbers would make a positive matrix indefinite.
    const int top = std::ilogb(norm(a) + 1), least = positive && made.nudged
                                                         ? variant().min_exponent()
                                                         : variant().min_exponent() - below(16);
    const int shift = made.scaling == huge        ? variant().max_exponent() - 1 - top - below(8)
                      : made.scaling == subnormal ? least
                                                  : 0;
    return variant().round(std::ldexp(1.0L, shift) * a);
  }

  /// Of the size of A, in each row, so that no solution is out of range.
  Dense side(const Dense& a, int sides) {
    return variant().round(a * (0.5L / a.rows * random(a.rows, sides)));
  }
};

TEST_SEARCH(HostileSolve);

TEST_P(HostileSolve, Solve) { run({Form::general, solve}); }

TEST_P(HostileSolve, LuFactors) {
  const auto by_factors = [](Given a, Given b, const How& how) {
    const Outcome factors = lu_factor(variant(), a, how);
    Outcome outcome = lu_solve(variant(), factors.results, factors.more, b, how);
    for (std::size_t m = 0; m < a.size(); ++m) {
      if (factors.info[m] != 0) outcome.info[m] = factors.info[m];
    }
    return outcome;
  };
  run({.form = Form::general, .solve = by_factors, .keeps_factors = true});
}

TEST_P(HostileSolve, Cholesky) {
  const auto by_factors = [](Given a, Given b, const How& how) {
    const Outcome factors = cholesky_factor(variant(), a, how);
    return cholesky_solve(variant(), factors.results, b, how);
  };
  run({Form::positive, by_factors});
}

TEST_P(HostileSolve, Tridiagonal) {
  const auto by_diagonals = [](Given a, Given b, const How& how) {
    return tridiagonal_solve(own(), each(a, [](const Dense& m) { return diagonals(m, 1, 1); }), b,
                             how);
  };
  run({Form::band, by_diagonals, {1, 1}});
}

TEST_P(HostileSolve, Banded) {
  constexpr Widths widths{3, 2};
  const auto by_band = [=](Given a, Given b, const How& how) {
    return banded_solve(own(), widths,
                        each(a, [=](const Dense& m) { return band_storage(m, widths); }), b, how);
  };
  run({Form::band, by_band, widths});
}

TEST_P(HostileSolve, BlockTridiagonal) {
  const auto by_blocks = [](Given a, Given b, const How& how) {
    return block_tridiagonal_solve(own(), each(a, [](const Dense& m) { return block_rows(m, 3); }),
                                   b, how);
  };
  run({.form = Form::band, .solve = by_blocks, .block = 3});
}

}  // namespace
}  // namespace test
