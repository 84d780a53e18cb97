// Collects the results and prints them as a Markdown table.
#pragma once

#include <cmath>
#include <map>
#include <string>
#include <tuple>

#include "harness.hpp"

namespace perf {

/// Rates that no kernel exceeds, measured by a large copy and large matrix products.
struct Ceilings {
  double bytes_per_ns, single_flops_per_ns, double_flops_per_ns;
};

Ceilings measure_ceilings();

class Table {
 public:
  void record(const Row& row, const std::string& contender, double ns, double error);

  /// Reads peers that were timed elsewhere, from lines of "operation scalar n contender ns".
  /// Their times are interpolated between sizes.
  void read_peers(const std::string& path);

  void print(const Ceilings& ceilings) const;

 private:
  using Kind = std::pair<std::string, std::string>;  // operation, scalar

  struct Results {
    Row row;
    std::map<std::string, double> times;
    double error = NAN;  ///< The worst of ours.
  };

  std::pair<std::string, double> best_peer(const Results& results) const;

  std::map<std::pair<Kind, int>, Results> rows_;
  std::map<Kind, std::map<std::string, std::map<int, double>>> recorded_peers_;
};

}  // namespace perf
