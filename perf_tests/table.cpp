#include "table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace perf {

void Table::record(const Row& row, const std::string& contender, double ns, double error) {
  Results& results = rows_[{{row.operation, row.scalar}, row.n}];
  results.row = row;
  results.times[contender] = ns;
  if (contender.starts_with(ours)) results.error = std::fmax(results.error, error);
}

void Table::read_peers(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  for (std::string line; std::getline(file, line);) {
    Kind kind;
    std::string contender;
    int n = 0;
    double ns = 0;
    if (line.empty() || line.starts_with('#')) continue;
    if (!(std::istringstream(line) >> kind.first >> kind.second >> n >> contender >> ns)) {
      throw std::runtime_error(path + " has the bad line: " += line);
    }
    recorded_peers_[kind][contender][n] = ns;
  }
}

std::pair<std::string, double> Table::best_peer(const Results& results) const {
  auto times = results.times;
  const int n = results.row.n;
  const auto recorded = recorded_peers_.find({results.row.operation, results.row.scalar});
  if (recorded != recorded_peers_.end()) {
    for (const auto& [contender, by_size] : recorded->second) {
      const auto above = by_size.lower_bound(n);
      if (above == by_size.end() || (above == by_size.begin() && above->first != n)) continue;
      const auto below = above->first == n ? above : std::prev(above);
      const double part = 1.0 * (n - below->first) / std::max(1, above->first - below->first);
      times[contender] = std::lerp(below->second, above->second, part);
    }
  }
  std::pair<std::string, double> best{"none", NAN};
  for (const auto& [contender, ns] : times) {
    if (!contender.starts_with(ours) && !(ns >= best.second)) best = {contender, ns};
  }
  return best;
}

void Table::print(const Ceilings& ceilings) const {
  std::printf("\nCopy: %.0f GB/s. Product: %.0f GFLOP/s in float, %.0f in double.\n",
              ceilings.bytes_per_ns, ceilings.single_flops_per_ns, ceilings.double_flops_per_ns);
  std::printf("Nanoseconds a matrix. The ratio is that of the slower of rows and columns.\n\n");
  std::printf(
      "| operation | scalar | n | rows | columns | left | best peer | its time | ratio | left "
      "ratio | floor | residual | padded |\n");
  std::printf("|---|---|--:|--:|--:|--:|---|--:|--:|--:|--:|--:|--:|\n");
  for (const auto& entry : rows_) {
    const Results& results = entry.second;
    const Row& row = results.row;
    const auto time = [&](const std::string& layout) {
      const auto found = results.times.find(ours + layout);
      return found == results.times.end() ? NAN : found->second;
    };
    const auto [peer, peer_time] = best_peer(results);
    const double peak =
        row.scalar.ends_with("float") ? ceilings.single_flops_per_ns : ceilings.double_flops_per_ns;
    std::printf(
        "| %s | %s | %d | %.4g | %.4g | %.4g | %s | %.4g | %.1f | %.1f | %.3g | %.0e | %.4g |\n",
        row.operation.c_str(), row.scalar.c_str(), row.n, time("rows"), time("columns"),
        time("left"), peer.c_str(), peer_time, peer_time / std::fmax(time("rows"), time("columns")),
        peer_time / time("left"), std::max(row.bytes / ceilings.bytes_per_ns, row.flops / peak),
        results.error, time("padded"));
  }
}

}  // namespace perf
