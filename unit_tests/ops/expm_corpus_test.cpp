// The exponential family against the exact results of data/, beside the errors that SciPy makes on
// them.
#include <cases.hpp>
#include <map>

#include "driver.hpp"

namespace test {
namespace {

std::vector<Route> routes() {
  return has_vendor() ? std::vector{Route::own, Route::team, Route::vendor}
                      : std::vector{Route::own, Route::team};
}

struct Score {
  int cases = 0;
  int ten_times_better = 0;
  double worst_ratio = 0;
};

Score score(const std::string& file, Route route) {
  Score score;
  for (const support::Case& next : support::read_cases("data/" + file)) {
    const Outcome outcome =
        expm({.single = false, .complex = next.complex, .route = route}, {next.a});
    const double error = relative_error(outcome.results[0], next.exponential);
    const double floor = next.a.rows * 0x1p-52;
    const double ratio = error / std::max(next.scipy_error, floor);
    EXPECT_EQ(outcome.info[0], 0) << next.name;
    EXPECT_LE(ratio, 8) << next.name;
    score.cases += 1;
    score.ten_times_better += next.scipy_error > 10 * std::max(error, floor) ? 1 : 0;
    score.worst_ratio = std::max(score.worst_ratio, ratio);
  }
  std::cout << file << ", route " << static_cast<int>(route) << ": " << score.cases
            << " cases, worst ratio " << score.worst_ratio << ", ten times better on "
            << score.ten_times_better << '\n';
  return score;
}

TEST(ExpmCorpus, IsAtLeastAsAccurateAsSciPy) {
  for (const Route route : routes()) {
    const Score hard = score("expm_cases.txt", route),
                combustion = score("combustion_cases.txt", route);
    EXPECT_EQ(hard.cases + combustion.cases, 153 + 32);
    EXPECT_GE(hard.ten_times_better + combustion.ten_times_better, 35);
  }
}

/// Checks errors against SciPy's, and prints the worst ratio of each call.
class Ratios {
 public:
  void check(const std::string& call, const support::Case& of, const Outcome& outcome,
             const Dense& exact, double scipy_error) {
    const double ratio =
        relative_error(outcome.results[0], exact) / std::max(scipy_error, of.a.rows * 0x1p-52);
    EXPECT_EQ(outcome.info[0], 0) << call << ' ' << of.name;
    EXPECT_LE(ratio, 16) << call << ' ' << of.name;
    worst_[call] = std::max(worst_[call], ratio);
  }

  ~Ratios() {
    for (const auto& [call, ratio] : worst_) std::cout << call << ": worst ratio " << ratio << '\n';
  }

 private:
  std::map<std::string, double> worst_;
};

TEST(ExpmCorpus, TimesAndProducts) {
  Ratios ratios;
  for (const char* file : {"data/expm_cases.txt", "data/combustion_cases.txt"}) {
    for (const support::Case& next : support::read_cases(file)) {
      const int n = next.a.rows;
      for (const Route route : routes()) {
        const Variant variant{false, next.complex, route};
        const Matrices a{0.25L * next.a}, t{{{4}}};
        ratios.check("expm_times", next, expm_times(variant, a, t), next.exponential,
                     next.scipy_error);
        Matrices columns;
        for (int j = 0; j < n; ++j)
          columns.push_back(Dense::from(n, 1, [&](int i, int) { return i == j ? 1 : 0; }));
        const Outcome each = expm_multiply(variant, a, t, columns);
        const Dense whole = Dense::from(n, n, [&](int i, int j) { return each.results[j](i, 0); });
        ratios.check("expm_multiply", next, {{whole}, each.info}, next.exponential,
                     next.scipy_error);
      }
    }
  }
}

TEST(ExpmCorpus, DerivativesAndPhiFunctions) {
  std::map<std::string, support::Case> cases;
  for (const support::Case& next : support::read_cases("data/expm_cases.txt"))
    cases[next.name] = next;
  Ratios ratios;
  int count = 0;
  for (support::Words words("data/family_cases.txt"); words.next_case(); ++count) {
    const support::Case& next = cases.at(words.word());
    const double errors[] = {words.number(), words.number(), words.number(), words.number(),
                             words.number()};
    const Dense e = words.matrix(next.a.rows, next.complex);
    for (int k = 0; k <= 4; ++k) {
      const Dense exact = words.matrix(next.a.rows, next.complex);
      for (const Route route : routes()) {
        const Variant variant{false, next.complex, route};
        if (k > 0) {
          ratios.check("phi", next, phi(variant, k, {next.a}), exact, errors[k]);
          continue;
        }
        ratios.check("expm_frechet", next, expm_frechet(variant, {next.a}, {e}), exact, errors[0]);
        ratios.check("expm_adjoint", next, expm_adjoint(variant, {transposed(next.a, true)}, {e}),
                     exact, errors[0]);
      }
    }
  }
  EXPECT_GE(count, 60);
}

}  // namespace
}  // namespace test
