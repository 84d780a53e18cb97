// Random systems of every kind, mixed within each batch, against LAPACK: no result is silently
// wrong, and nothing fails that LAPACK can do.
#include <functional>

#include "by_lapack.hpp"
#include "search.hpp"

namespace test {
namespace {

enum class Kind { ordinary, graded, singular, subnormal, huge, nan, infinite };
constexpr int kinds = 7;

struct Method {
  Routine routine;
  /// Solves by the matrices as they stand.
  std::function<Outcome(const Matrices& a, const Matrices& b, const How& how)> solve;
  int below = 1000, above = 1000;  ///< The diagonals that are not zero.
  bool inverts = false;
};

class Differential : public Search {
 protected:
  void run(const Method& method) {
    for (int left = problems(300); left > 0 && !HasFailure();) {
      const int n = 1 + below(1 + below(1 + below(method.inverts ? 130 : 300)));
      const int rows = method.routine == Routine::least_squares ? 1 + below(2 * n) : n;
      const int count = 1 + below(std::min(left, 1 + 1500 / (10 + n * n / 8)));
      const int sides = below(4) > 0 ? 1 : 1 + below(11);
      Matrices a, b;
      std::vector<Kind> made;
      for (int m = 0; m < count; ++m) {
        made.push_back(static_cast<Kind>(below(3) == 0 ? 0 : below(kinds)));
        a.push_back(matrix(method, made.back(), rows, n));
        b.push_back(method.inverts ? Dense::identity(n) : side(a.back(), sides));
      }
      const Outcome outcome = method.solve(a, b, any_layouts());
      for (int m = 0; m < count; ++m) {
        SCOPED_TRACE(testing::Message()
                     << rows << " x " << n << " with " << sides << " sides, kind "
                     << static_cast<int>(made[m]) << ", status " << outcome.info[m]);
        judge(method.routine, made[m], a[m], b[m], outcome.results[m], outcome.info[m]);
      }
      left -= count;
    }
  }

 private:
  Dense matrix(const Method& method, Kind kind, int rows, int n) {
    const bool positive = method.routine == Routine::positive;
    const Dense noise = random(rows, n);
    Dense a = Dense::from(rows, n, [&](int i, int j) -> Exact {
      if (i - j > method.below || j - i > method.above) return 0;
      if (i == j && method.routine == Routine::triangular) return noise(i, i) + 1.0L + n / 4.0L;
      if (!positive) return noise(i, j);
      return i == j ? 2 * std::sqrt(n) : i > j ? noise(i, j) : std::conj(noise(j, i));
    });
    a = 1 / std::max(1.0L, std::abs(a(0, 0))) * a;
    const int i = below(rows), j = std::clamp(below(n), i - method.below, i + method.above);
    if (kind == Kind::graded) {
      const int range = 1 + below(variant().max_exponent() / 3);
      std::vector<int> exponents(rows + n);
      for (int& e : exponents) e = below(2 * range) - range;
      a = Dense::from(rows, n, [&](int r, int c) {
        return std::ldexp(1.0L, exponents[r] + exponents[positive ? c : rows + c]) * a(r, c);
      });
    } else if (kind == Kind::singular) {  // with a column that is zero, or a copy of another
      const int other = method.above < n ? j : below(n);
      for (int r = 0; r < rows; ++r) a(r, j) = other == j ? 0 : a(r, other);
      for (int c = 0; positive && c < n; ++c) a(j, c) = other == j ? 0 : a(other, c);
    } else if (kind == Kind::subnormal) {
      a = std::ldexp(1.0L, variant().min_exponent() + 8 - below(16)) * a;
    } else if (kind == Kind::huge) {
      a = std::ldexp(1.0L, variant().max_exponent() - 2 - below(12)) * a;
    } else if (kind != Kind::ordinary) {
      a(i, j) = kind == Kind::nan ? NAN : INFINITY;
      if (positive) a(j, i) = a(i, j);
    }
    return variant().round(a);
  }

  /// Of ordinary size, or of A's, or now and then not finite.
  Dense side(const Dense& a, int sides) {
    const long double size = norm(a) / (4 * a.rows);
    Dense b =
        variant().round((below(2) == 0 && std::isfinite(size) ? size : 1) * random(a.rows, sides));
    if (below(30) == 0) b(below(a.rows), below(sides)) = below(2) == 0 ? NAN : -INFINITY;
    return b;
  }

  /// Within LAPACK's threshold of 30 roundings.
  static bool solves(Routine routine, const Dense& a, const Dense& b, const Dense& x) {
    const long double size = std::max(a.rows, a.columns);
    const long double bound = residual_bound(a, b, x, 30);
    if (!std::isfinite(bound)) return false;
    if (routine != Routine::least_squares) return norm(b - a * x) <= bound;
    const Dense adjoint = transposed(a, true);
    return norm(adjoint * (b - a * x)) <= size * norm(adjoint) * bound;
  }

  static void judge(Routine routine, Kind kind, const Dense& a, const Dense& b, const Dense& x,
                    int status) {
    const bool finite = std::isfinite(norm(a) + norm(b));
    if (status == 0) {
      EXPECT_TRUE(finite && solves(routine, a, b, x)) << "a wrong result passed";
      return;
    }
    for (int j = 0; j < b.columns;
         ++j) {  // a column of B that is not finite may spoil only its own
      const auto column = [&](const Dense& m) {
        return Dense::from(m.rows, 1, [&](int i, int) { return m(i, j); });
      };
      EXPECT_TRUE(all_nan(column(x)) ||
                  (!std::isfinite(norm(b)) && solves(routine, a, column(b), column(x))));
    }
    if (!finite || kind == Kind::singular) return;  // rounding decides whether its pivot is zero
    const auto lapack_solves = [&](long double room) {
      const std::optional<Dense> theirs = by_lapack(variant(), routine, room * a, room * room * b);
      return theirs && solves(routine, room * a, room * room * b, *theirs);
    };
    // At the very end of the range, the order of a sum decides whether it overflows.
    EXPECT_FALSE(lapack_solves(1) && (status > 0 || lapack_solves(4))) << "LAPACK solves it";
  }
};

TEST_SEARCH(Differential);

using Given = const Matrices&;

TEST_P(Differential, Solve) { run({Routine::general, solve}); }

TEST_P(Differential, AdjointSolve) {
  run({Routine::general, [](Given a, Given b, How how) {
         how.op = Transform::adjoint;
         return solve(each(a, [&](const Dense& m) { return apply(how.op, m); }), b, how);
       }});
}

TEST_P(Differential, Inverse) {
  run({.routine = Routine::general,
       .solve = [](Given a, Given, const How& how) { return inverse(variant(), a, how); },
       .inverts = true});
}

TEST_P(Differential, LuFactors) {
  run({Routine::general, [](Given a, Given b, const How& how) {
         const Outcome factors = lu_factor(variant(), a, how);
         return lu_solve(variant(), factors.results, factors.more, b, how);
       }});
}

TEST_P(Differential, Cholesky) {
  run({Routine::positive, [](Given a, Given b, How how) {
         how.upper = a.size() % 2 == 0;
         const Outcome factors = cholesky_factor(variant(), a, how);
         return cholesky_solve(variant(), factors.results, b, how);
       }});
}

TEST_P(Differential, Triangular) {
  run({.routine = Routine::triangular,
       .solve = [](Given a, Given b,
                   const How& how) { return triangular_solve(variant(), a, b, how); },
       .above = 0});
}

TEST_P(Differential, LeastSquares) {
  run({Routine::least_squares,
       [](Given a, Given b, const How& how) { return least_squares(variant(), a, b, how); }});
}

TEST_P(Differential, Tridiagonal) {
  run({Routine::general,
       [](Given a, Given b, const How& how) {
         return tridiagonal_solve(own(), each(a, [](const Dense& m) { return diagonals(m, 1, 1); }),
                                  b, how);
       },
       1, 1});
}

TEST_P(Differential, Banded) {
  run({Routine::general,
       [](Given a, Given b, const How& how) {
         const auto stored = [](const Dense& m) { return band_storage(m, {3, 2}); };
         return banded_solve(own(), {3, 2}, each(a, stored), b, how);
       },
       3, 2});
}

}  // namespace
}  // namespace test
