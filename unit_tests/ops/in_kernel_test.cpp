// The calls inside a kernel, by one thread and by teams of several shapes.
#include <botrys/detail/core/status_codes.hpp>

#include "in_kernel_driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

class InKernel : public EveryVariant {
 protected:
  /// Calls f(n) for each caller and size.
  template <class F>
  void each_caller(F f) {
    for (const Caller next : {Caller{.fixed = true}, Caller{}, Caller{1}, Caller{2}, Caller{32},
                              Caller{64}, Caller{8, 4}, Caller{3, 16}}) {
      caller = next;
      for (const int n : caller.fixed ? std::vector{3, 6} : std::vector{3, 8, 22, 35, 66}) {
        SCOPED_TRACE(testing::Message() << "n " << n << ", team " << caller.team_size << " x "
                                        << caller.vector_length << ", fixed " << caller.fixed);
        f(n);
      }
    }
  }

  Outcome run(Call call, const Matrices& a, const Matrices& b, const How& how = {}) const {
    return in_kernel(variant(), caller, call, a, b, how);
  }

  /// For the calls whose result is A.
  Outcome map(Call call, const Matrices& a) const {
    const Outcome outcome =
        run(call, a, Matrices(a.size(), Dense(a[0].rows, 1)), {.layout = Layout::columns});
    return {outcome.more, outcome.info};
  }

  int columns(int n) const { return !caller.fixed && n % 4 == 0 ? 3 : 1; }

  Caller caller;
};

INSTANTIATE_TEST_SUITE_P(, InKernel,
                         testing::Values(Variant{false, false, Route::own},
                                         Variant{true, true, Route::own}),
                         variant_name);

TEST_P(InKernel, Solves) {
  each_caller([&](int n) {
    for (const Transform op : all_transforms) {
      const Matrices a = random(2, n, n), b = random(2, n, columns(n));
      const How how{.layout = all_layouts[(n + static_cast<int>(op)) % 5], .op = op};
      for (const Call call : {Call::solve, Call::lu})
        expect_solved(run(call, a, b, how), a, b, epsilon(), op);
    }
  });
}

TEST_P(InKernel, FailuresAreFlaggedAndScaleIsNone) {
  each_caller([&](int n) {
    const long double huge = std::ldexp(1.0L, variant().max_exponent() - 1),
                      tiny = std::ldexp(1.0L, variant().min_exponent() - 20);
    const Dense shift = Dense::from(n, n, [&](int i, int j) { return (i + 1) % n == j ? 1 : 0; });
    const Dense ones = Dense::from(n, 1, [](int, int) { return 1; });
    Matrices a{shift, shift, shift, 0.125L * shift, tiny * shift, huge * shift},
        b{ones, ones, ones, huge * ones, tiny * ones, huge * ones};
    a[0](0, 1) = 0;
    a[1](0, n - 1) = INFINITY;
    b[2](1, 0) = NAN;
    for (const Call call : {Call::solve, Call::lu}) {
      const Outcome outcome = run(call, a, b);
      expect_statuses(outcome, {2, not_finite, not_finite, overflow, success, success});
      EXPECT_TRUE(outcome.results[4] == ones && outcome.results[5] == ones);
    }
  });
}

TEST_P(InKernel, PivotWithNoCorrectDigitIsSingular) {
  each_caller([&](int n) {
    // The last pivot is one rounding of the terms that cancel in it.
    Dense a = Dense::identity(n);
    a(0, n - 1) = a(n - 1, 0) = 1;
    a(n - 1, n - 1) = 1 + epsilon();
    const Matrices b = random(1, n, 1);
    for (const Call call : {Call::solve, Call::lu, Call::cholesky})
      expect_statuses(run(call, {a}, b), {n});
    expect_statuses(map(Call::inverse, {a}), {n});
    EXPECT_EQ(run(Call::determinant, {a}, b).results[0](0, 0), Exact(0));
    const Dense diagonals = Dense::from(n, 3, [&](int i, int d) {
      return d != 1 ? -1 : i == 0 ? 1 : i < n - 1 ? 2 : 1 + epsilon();
    });
    expect_statuses(run(Call::tridiagonal, {diagonals}, b), {n});
    caller.exact_zero = true;
    expect_solved(run(Call::solve, {a}, b), {a}, b, epsilon());
    caller.exact_zero = false;
  });
}

TEST_P(InKernel, GrowthAndCancellationAreInaccurate) {
  each_caller([&](int n) {
    const Dense wilkinson = Dense::from(n, n, [&](int i, int j) {
      return i == j || j == n - 1 ? 1 : i > j ? -1 : 0;
    });
    expect_statuses(run(Call::solve, {wilkinson}, random(1, n, 1)),
                    {n > 10 ? inaccurate : success});
    const long double half = variant().single ? 5e4 : 5e8;
    const Dense nilpotent = Dense::from(n, n, [&](int i, int j) {
      return i > 1 || j > 1 ? 0 : j == 0 ? -half : half;
    });
    if (n <= 35) expect_statuses(map(Call::expm, {Dense::identity(n) + nilpotent}), {inaccurate});
  });
}

TEST_P(InKernel, OneBadColumnSpoilsOnlyItself) {
  each_caller([&](int n) {
    if (caller.fixed) return;
    Dense b = random(n, 3);
    b(1, 2) = NAN;
    for (const Call call :
         {Call::solve, Call::lu, Call::cholesky, Call::triangular, Call::least_squares}) {
      const Outcome outcome = run(call, {4.0L * Dense::identity(n)}, {b});
      EXPECT_EQ(outcome.info[0], not_finite);
      expect_last_column_spoilt(outcome.results[0], 0.25L * b, 4 * epsilon());
    }
  });
}

TEST_P(InKernel, Inverse) {
  each_caller([&](int n) {
    const Matrices a = random(2, n, n);
    expect_solved(map(Call::inverse, a), a, {Dense::identity(n)}, epsilon());
    expect_statuses(map(Call::inverse, {Dense(n, n)}), {1});
  });
}

TEST_P(InKernel, Determinant) {
  each_caller([&](int n) {
    Dense a = random(n, n);  // a triangle with the diagonal 1, ..., 1, 3, upside down
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n - i; ++j) a(i, j) = j < n - 1 - i ? 0 : i == 0 ? 3 : 1;
    }
    const long double huge = std::ldexp(1.0L, variant().max_exponent() / 2);
    const Outcome outcome =
        run(Call::determinant, {a, Dense(n, n), huge * a}, Matrices(3, Dense(n, 1)));
    EXPECT_EQ(outcome.info, (Statuses{success, success, overflow}));
    EXPECT_EQ(outcome.results[0](0, 0), Exact(n / 2 % 2 == 0 ? 3 : -3));
    EXPECT_EQ(outcome.results[1](0, 0), Exact(0));
    EXPECT_TRUE(std::isnan(outcome.results[2](0, 0).real()));
  });
}

TEST_P(InKernel, Triangular) {
  int choice = 0;
  each_caller([&](int n) {
    for (const int end = choice + 5; choice < end; ++choice) {
      const How how{.op = all_transforms[choice % 3],
                    .upper = (choice & 1) != 0,
                    .unit_diagonal = (choice & 2) != 0,
                    .right = (choice & 4) != 0 && !caller.fixed};
      const Dense a = variant().round(1.0L / n * random(n, n) + Dense::identity(n)),
                  b = random(n, columns(n));
      const auto triangle = [&](Exact outside, Exact unit) {
        return Dense::from(n, n, [&](int i, int j) {
          return i == j                 ? how.unit_diagonal ? unit : a(i, j)
                                 : (i < j) == how.upper ? a(i, j)
                                        : outside;
        });
      };
      const auto turned = [&](const Dense& m) { return how.right ? transposed(m) : m; };
      const Outcome outcome = run(Call::triangular, {triangle(NAN, NAN)}, {turned(b)}, how);
      expect_solved({{turned(outcome.results[0])}, outcome.info},
                    {turned(apply(how.op, triangle(0, 1)))}, {b}, epsilon());
    }
  });
}

TEST_P(InKernel, Cholesky) {
  each_caller([&](int n) {
    const Dense half = random(n, n), b = random(n, columns(n));
    const Dense a = variant().round(half + transposed(half, true) + 2.0L * n * Dense::identity(n));
    const Outcome outcome = run(Call::cholesky, {a, -1.0L * a}, {b, b}, {.upper = n % 2 == 0});
    expect_statuses(outcome, {success, 1});
    EXPECT_LE(backward_error(a, outcome.results[0], b), (4 + n / 8.0) * epsilon());
  });
}

TEST_P(InKernel, LeastSquaresAndGemm) {
  each_caller([&](int n) {
    const int wide = caller.fixed ? n : n / 2 + 1;
    const Dense a =
        variant().round(1.0L / n * random(n, wide) +
                        Dense::from(n, wide, [](int i, int j) { return i == j ? 1 : 0; }));
    const Dense x = random(wide, columns(n)), y = random(n, columns(n));
    EXPECT_LE(relative_error(run(Call::least_squares, {a}, {variant().round(a * x)}).results[0], x),
              10 * epsilon());
    EXPECT_LE(relative_error(run(Call::gemm, {a}, {x}).results[0], 2.0L * a * x), 3 * epsilon());
    EXPECT_LE(relative_error(run(Call::gemm, {a}, {y}, {.op = Transform::adjoint}).results[0],
                             2.0L * transposed(a, true) * y),
              3 * epsilon());
  });
}

TEST_P(InKernel, Expm) {
  each_caller([&](int n) {
    if (n > 35) return;
    const Dense a = random_with_norm(n, 5);
    const Outcome outcome = map(Call::expm, {a, 1000.0L * Dense::identity(n)});
    expect_statuses(outcome, {success, overflow});
    EXPECT_LE(relative_error(outcome.results[0], taylor_expm(a)), 20 * epsilon());
  });
}

TEST_P(InKernel, Tridiagonal) {
  each_caller([&](int n) {
    Matrices diagonals = random(40, n, 3),
             a;  // enough calls to use up any scratch that is not given back
    const Matrices b = random(40, n, columns(n));
    for (Dense& d : diagonals) {
      d(0, 0) = d(n - 1, 2) = NAN;
      a.push_back(Dense::from(
          n, n, [&](int i, int j) { return std::abs(i - j) <= 1 ? d(i, j - i + 1) : 0; }));
    }
    expect_solved(run(Call::tridiagonal, diagonals, b), a, b, epsilon());
  });
}

TEST_P(InKernel, MisuseHasAStatus) {
  each_caller([&](int n) {
    if (caller.fixed || n != 35) return;
    const Matrices a = random(2, n, n), b = random(2, n, 1);
    for (const Call call : {Call::solve, Call::lu, Call::triangular, Call::cholesky})
      expect_statuses(run(call, random(2, n, n - 1), b), {bad_shape, bad_shape});
    expect_statuses(run(Call::solve, a, random(2, n - 1, 1)), {bad_shape, bad_shape});
    caller.stingy = true;
    for (const Call call : {Call::inverse, Call::expm})
      expect_statuses(map(call, a), {no_room, no_room});
    expect_statuses(run(Call::least_squares, a, b), {no_room, no_room});
    expect_statuses(run(Call::tridiagonal, random(1, 900, 3), random(1, 900, 1)), {no_room});
  });
}

TEST_P(InKernel, NothingToDo) {
  for (const int team_size : {0, 32}) {
    caller = {team_size};
    for (const Call call :
         {Call::solve, Call::lu, Call::inverse, Call::cholesky, Call::expm, Call::gemm})
      EXPECT_EQ(run(call, {Dense(0, 0)}, {Dense(0, 1)}).info, Statuses{success});
  }
}

}  // namespace
}  // namespace test
