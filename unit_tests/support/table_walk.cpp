#include "table_walk.hpp"

namespace test {
namespace {

/// A batch repeats so many different members.
constexpr int distinct = 3;

struct Case {
  int n, count, nrhs;
  Layout layout;
  bool shared;
};

/// From the cheapest on. 33 members are whole SIMD groups and a remainder.
std::vector<Case> cases_of(const Operation& operation, Route route) {
  std::vector<Case> cases;
  for (const int n : {2, 3, 4, 7, 13, 20, 33, 50, 97, 170}) {
    if (n > (route == Route::own ? operation.largest : 13)) break;
    for (const int count : {1, n > 50 ? 9 : 33}) {
      for (const Layout layout : {Layout::rows, Layout::left}) {
        cases.push_back({n, count, 1, layout, false});
        if (operation.rhs_rows == 0 || n > 50) continue;
        cases.push_back({n, count, count == 1 ? 70 : 6, layout, false});
        if (count > 1) cases.push_back({n, n < 13 ? 600 : count, 1, layout, true});
      }
    }
  }
  return cases;
}

Matrices repeated(const Matrices& members, int count) {
  Matrices all;
  for (int m = 0; m < count; ++m) all.push_back(members[m % members.size()]);
  return all;
}

/// Compares member m of one outcome with member k of another.
void expect_near(const Outcome& found, int m, const Outcome& expected, int k, double tolerance) {
  EXPECT_LE(relative_error(found.results[m], expected.results[k]), tolerance) << "member " << m;
  if (!found.more.empty()) {
    EXPECT_LE(relative_error(found.more[m], expected.more[k]), tolerance) << "member " << m;
  }
  EXPECT_TRUE(found.info.empty() || found.info[m] == 0) << "member " << m;
}

class Walk {
 public:
  Walk(const Operation& operation, Variant variant) : operation_(operation), variant_(variant) {}

  std::set<std::string> run() {
    std::set<std::string> reached;
    std::set<std::tuple<std::string, int, Layout, bool>> done;
    for (const Case& own : cases_of(operation_, variant_.route)) {
      sample(own);
      std::string kernel;
      operation_.call(variant_, a_, b_, {.layout = own.layout, .kernel = &kernel});
      if (!done.emplace(kernel, own.n, own.layout, own.count > 1).second) continue;
      SCOPED_TRACE(testing::Message()
                   << kernel << ", " << testing::PrintToString(variant_) << ", n " << own.n
                   << ", count " << own.count << ", nrhs " << own.nrhs);
      check(own);
      reached.insert(kernel);
    }
    return reached;
  }

 private:
  void sample(const Case& own) {
    const auto noise = [&](int rows, int columns) {
      std::uniform_real_distribution<double> uniform(-1, 1);
      return variant_.round(Dense::from(rows, columns, [&](int, int) {
        return Exact{uniform(generator_), variant_.complex ? uniform(generator_) : 0};
      }));
    };
    Matrices a, b;
    for (int m = 0; m < distinct; ++m) {
      a.push_back(variant_.round(operation_.matrix(own.n, noise)));
      b.push_back(noise(std::max(1, operation_.rhs_rows) * own.n, own.nrhs));
    }
    a_ = repeated(a, own.shared ? 1 : own.count);
    b_ = repeated(b, own.count);
  }

  void check(const Case& own) const {
    const int few = std::min(distinct, own.count);
    const Outcome by_team = operation_.call({variant_.single, variant_.complex, Route::team},
                                            repeated(a_, few), repeated(b_, few), {});
    const Outcome all = operation_.call(variant_, a_, b_, {.layout = own.layout});
    const double near = (20 + operation_.roundings * own.n) * variant_.epsilon(),
                 same = variant_.route == Route::vendor ? near : 0;
    for (int m = 0; m < own.count; ++m) {
      expect_near(all, m, by_team, m % distinct, near);
      expect_near(all, m, all, m % distinct, same);
    }
    if (own.count == 1) return;

    const Outcome some =
        operation_.call(variant_, a_, b_, {.layout = own.layout, .only = {{own.count - 1, 1}}});
    for (const int m : {1, own.count - 1}) expect_near(some, m, all, m, same);
    EXPECT_TRUE(is_untouched(some.results[0]) || operation_.updates);
  }

  const Operation& operation_;
  Variant variant_;
  std::mt19937_64 generator_{2027};
  Matrices a_, b_;
};

}  // namespace

std::set<std::string> walk(const Operation& operation) {
  std::set<std::string> reached;
  for (const Variant variant : all_variants()) {
    if (variant.route != Route::vendor || operation.has_vendor)
      reached.merge(Walk(operation, variant).run());
  }
  return reached;
}

}  // namespace test
