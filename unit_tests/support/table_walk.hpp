// Tests every kernel of a table against the contract. It tries batches of many sizes, layouts and
// kinds of sharing, and asks a dry run which kernel each would take.
#pragma once

#include <functional>
#include <set>

#include "run.hpp"
#include "runtime/kernel_table.hpp"

namespace test {

struct Operation {
  /// Makes a member's A, which should be well conditioned, from noise(rows, columns) in (-1, 1).
  std::function<Dense(int n, const std::function<Dense(int, int)>& noise)> matrix;
  std::function<Outcome(Variant, const Matrices& a, const Matrices& b, const How&)> call;
  int rhs_rows = 0;  ///< The rows of B, in multiples of n. Without any, A is never shared.
  int largest = 170;
  bool has_vendor = true;
  bool updates = false;  ///< Whether its result starts out as an input.
  int roundings = 2;  ///< For each row, by which two kernels may differ. An iteration makes more.
};

/// Checks each kernel that the operation can reach, at the first few sizes where it does. Results
/// must be near those of the team kernel, and the same in a subset or with A shared. Returns the
/// names of those kernels.
std::set<std::string> walk(const Operation& operation);

/// Walks the operations, which together must reach all kernels that the table of a problem has
/// here.
template <class Problem>
void walk_table(const std::vector<Operation>& operations) {
  using Executor = std::conditional_t<on_host, botrys::detail::Host, Exec>;
  std::set<std::string> listed, reached;
  const auto kernels = table_of(Problem{}).kernels;
  for (const auto& kernel : kernels) {
    if (!kernel.template runs_on<Executor>()) continue;
    EXPECT_TRUE(listed.insert(kernel_name(kernel.path, kernel.name)).second)
        << kernel.name << " is listed twice";
  }
  EXPECT_EQ(kernels.back().path, botrys::Path::team);
  for (const Operation& operation : operations) reached.merge(walk(operation));
  EXPECT_EQ(reached, listed);
}

}  // namespace test
