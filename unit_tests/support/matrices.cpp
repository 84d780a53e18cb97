// The parts of driver.hpp that do not call botrys.
#include "driver.hpp"

namespace test {

Dense Variant::round(Dense a) const {
  const auto rounded = [&](long double x) {
    return single ? static_cast<float>(x) : static_cast<double>(x);
  };
  for (Exact& entry : a.entries)
    entry = {rounded(entry.real()), complex ? rounded(entry.imag()) : 0};
  return a;
}

Dense apply(Transform op, const Dense& a) {
  return op == Transform::none ? a : transposed(a, op == Transform::adjoint);
}

void expect_solved(const Outcome& outcome, const Matrices& a, const Matrices& b, double epsilon,
                   Transform op) {
  for (std::size_t m = 0; m < outcome.results.size(); ++m) {
    const Dense matrix = apply(op, a[m % a.size()]);
    ASSERT_EQ(outcome.info[m], 0) << "member " << m;
    ASSERT_LE(backward_error(matrix, outcome.results[m], b[m % b.size()]),
              (2 + matrix.rows / 16.0) * epsilon)
        << "member " << m;
  }
}

void expect_statuses(const Outcome& outcome, const Statuses& expected) {
  ASSERT_EQ(outcome.info, expected);
  for (std::size_t m = 0; m < expected.size(); ++m) {
    const Dense& x = outcome.results[m];
    EXPECT_TRUE(expected[m] == 0 ? std::isfinite(norm(x)) : all_nan(x)) << "member " << m;
  }
}

void expect_last_column_spoilt(const Dense& x, const Dense& expected, double tolerance) {
  const auto others = [](const Dense& m) { return Dense::from(m.rows, m.columns - 1, m); };
  EXPECT_TRUE(all_nan(Dense::from(x.rows, 1, [&](int i, int) { return x(i, x.columns - 1); })));
  EXPECT_LE(relative_error(others(x), others(expected)), tolerance);
}

bool all_nan(const Dense& a) {
  return std::all_of(a.entries.begin(), a.entries.end(),
                     [](Exact x) { return std::isnan(x.real()); });
}

bool is_untouched(const Dense& a) {
  return std::all_of(a.entries.begin(), a.entries.end(),
                     [](Exact x) { return x == Exact{untouched}; });
}

Dense EveryVariant::random(int rows, int columns) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  return variant().round(Dense::from(rows, columns, [&](int, int) {
    return Exact{uniform(generator_), uniform(generator_)};
  }));
}

Matrices EveryVariant::random(int count, int rows, int columns) {
  Matrices batch(count);
  for (Dense& a : batch) a = random(rows, columns);
  return batch;
}

Dense EveryVariant::random_with_norm(int n, long double norm) {
  const Dense a = random(n, n);
  return variant().round(norm / support::norm(a) * a);
}

std::vector<Variant> all_variants() {
  std::vector<Variant> variants;
  variants.reserve(12);
  for (int i = 0; i < (has_vendor() ? 12 : 8); ++i)
    variants.push_back({(i & 1) != 0, (i & 2) != 0, Route{i / 4}});
  return variants;
}

void PrintTo(const Variant& variant, std::ostream* out) {
  *out << (variant.complex ? "complex_" : "") << (variant.single ? "float" : "double")
       << std::array{"", "_team", "_vendor", "_automatic"}[static_cast<int>(variant.route)];
}

std::string variant_name(const testing::TestParamInfo<Variant>& info) {
  return testing::PrintToString(info.param);
}

}  // namespace test
