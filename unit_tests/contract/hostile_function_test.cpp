// A search among non-normal, stiff and fast-turning matrices A = S T S^-1. S and its inverse hold
// small integers, so A is exact. T is so plain that its functions are known to many digits.
#include <botrys/detail/core/status_codes.hpp>
#include <functional>

#include "search.hpp"

namespace test {
namespace {

using Given = const Matrices&;

struct Similar {
  Dense s, t, inverse;
  bool mild;  ///< Whether twice the precision of double is sure to be enough.

  Dense of(const Dense& m) const { return s * m * inverse; }
};

struct Function {
  std::function<Outcome(Variant, Given a, Given b, const How& how)> call;
  std::function<Dense(const Similar& a, const Dense& b)> exact;
  bool of_vector = false;
};

class HostileFunction : public Search {
 protected:
  void run(const Function& function) {
    const int all = problems(100);
    int refused = 0;
    for (int left = all; left > 0 && !HasFailure();) {
      const int n = 2 + below(1 + below(1 + below(below(30) == 0 ? 70 : 14)));
      const int count = 1 + below(std::min(left, 1 + 1000 / (20 + n * n)));
      std::vector<Similar> made;
      Matrices a, b = random(count, n, function.of_vector ? 1 : n);
      while (std::ssize(a) < count) {
        const Similar next = similar(n);
        const Dense matrix = next.of(next.t);
        if (variant().round(matrix) != matrix) continue;
        made.push_back(next);
        a.push_back(matrix);
      }
      const Outcome outcome = function.call(variant(), a, b, any_layouts());
      for (int m = 0; m < count; ++m) {
        const int status = outcome.info[m];
        SCOPED_TRACE(testing::Message()
                     << "n " << n << ", norm " << norm(a[m]) << ", status " << status);
        const Dense exact = function.exact(made[m], b[m]);
        const long double size = norm(exact),
                          underflow = std::ldexp(1.0L * n, variant().min_exponent());
        if (status == 0) {
          EXPECT_LE(norm(outcome.results[m] - exact), 0.01 * size + underflow);
        } else if (size < std::ldexp(1.0L, variant().max_exponent() - 1)) {
          ++refused;
          EXPECT_TRUE(status == botrys::status::inaccurate && !made[m].mild &&
                      all_nan(outcome.results[m]));
          const Variant wide{false, variant().complex, variant().route};
          EXPECT_NE(function.call(wide, {a[m]}, {b[m]}, {}).info[0], 0) << "double gets it right";
        }
      }
      left -= count;
    }
    RecordProperty("problems", all);
    RecordProperty("refused", refused);
  }

 private:
  Similar similar(int n) {
    Similar a{Dense::identity(n), Dense(n, n), Dense::identity(n), true};
    const int bits = 1 + below(variant().single ? 20 : 44);
    const auto large = [&] { return std::ldexp(1.0L + below(3), below(bits)); };
    const int kind = below(3), chain = std::min(n, 2 + below(4));
    for (int i = 0; i < n; ++i) {
      a.t(i, i) = kind == 1 && i > 0 ? -large() : integer(3);
      for (int j = i + 1; kind == 0 && j < chain; ++j) a.t(i, j) = large();
      if (kind == 2 && i % 2 == 1) {
        a.t(i, i) = a.t(i - 1, i - 1);
        a.t(i - 1, i) = -(a.t(i, i - 1) = large());
      }
    }
    a.mild = kind != 0 || bits * chain < 40;
    for (int step = below(std::min(2 * n, 8)); step > 0; --step) {  // row i gains row j
      const int i = below(std::min(n, 6)), j = (i + 1 + below(n - 1)) % n;
      const long double sign = 2 * below(2) - 1;
      for (int k = 0; k < n; ++k) {
        a.s(i, k) += sign * a.s(j, k);
        a.inverse(k, j) -= sign * a.inverse(k, i);
      }
    }
    return a;
  }
};

TEST_SEARCH(HostileFunction);

Dense exponential(const Similar& a) { return a.of(taylor_expm(a.t)); }

TEST_P(HostileFunction, Expm) {
  run({[](Variant v, Given a, Given, const How& how) { return test::expm(v, a, how); },
       [](const Similar& a, const Dense&) { return exponential(a); }});
}

TEST_P(HostileFunction, Times) {
  run({[](Variant v, Given a, Given, const How& how) { return expm_times(v, a, {{{0.5}}}, how); },
       [](const Similar& a, const Dense&) { return a.of(taylor_expm(0.5L * a.t)); }});
}

TEST_P(HostileFunction, Multiply) {
  run({[](Variant v, Given a, Given b, const How& how) {
         return expm_multiply(v, a, {{{1}}}, b, how);
       },
       [](const Similar& a, const Dense& b) { return exponential(a) * b; }, true});
}

TEST_P(HostileFunction, Frechet) {
  run({expm_frechet, [](const Similar& a, const Dense& e) {
         return a.of(taylor_frechet(a.t, a.inverse * e * a.s));
       }});
}

TEST_P(HostileFunction, Phi) {
  const auto exact = [](const Similar& a, const Dense&) {  // a corner of exp([T I; 0 0])
    const int n = a.t.rows;
    const Dense whole = taylor_expm(Dense::from(2 * n, 2 * n, [&](int i, int j) {
      return i < n && j < n ? a.t(i, j) : j == i + n ? 1.0L : 0.0L;
    }));
    return a.of(Dense::from(n, n, [&](int i, int j) { return whole(i, n + j); }));
  };
  run({[](Variant v, Given a, Given, const How& how) { return phi(v, 1, a, how); }, exact});
}

}  // namespace
}  // namespace test
