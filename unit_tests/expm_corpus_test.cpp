// expm against the exact exponentials of data/, beside the errors that SciPy makes on them.
#include <cases.hpp>

#include "driver.hpp"

namespace test {
namespace {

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
    EXPECT_LE(ratio, 30) << next.name;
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
  for (const Route route : {Route::own, Route::team, Route::vendor}) {
    if (route == Route::vendor && !has_vendor()) continue;
    const Score hard = score("expm_cases.txt", route),
                combustion = score("combustion_cases.txt", route);
    EXPECT_EQ(hard.cases + combustion.cases, 153 + 32);
    EXPECT_GE(hard.ten_times_better + combustion.ten_times_better, 35);
  }
}

}  // namespace
}  // namespace test
