// Registers benchmarks in rows: one operation, scalar and size, for botrys and each of its peers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace perf {

using Index = std::int64_t;

struct Settings {
  std::vector<int> sizes;
  Index bytes;  ///< Of the matrices of one batch.
  int repeats;
  bool vendor = false;  ///< Whether botrys is held to its vendor path.
  bool checked = true;
  bool through_c = false;  ///< Whether the dense calls are made by their C interface.
  Index count = 1 << 24;   ///< The most matrices in a batch.
  int sides = 1;           ///< Of the dense solves; 0 stands for n.
};

/// A row of the table. Bytes and operations are the least that one matrix takes.
struct Row {
  std::string operation, scalar;
  int n;
  double bytes, flops;
};

/// One contender, with its data in place.
struct Trial {
  Index count;
  std::function<void()> run;
  std::function<double()> error;
  std::function<void()> restore = [] {};  ///< Undoes `run`; not timed.
};

/// Contenders whose names begin with this are ours.
inline const std::string ours = "botrys ";

/// The trial is set up only if it is run.
void add(const Row& row, const std::string& contender, std::function<Trial()> set_up);

/// The best time of a trial, in nanoseconds for each of its `count`.
double best_time(const Trial& trial);

const Settings& settings();

/// Makes a function that calls add() run at start-up, once the settings are known.
struct Operation {
  explicit Operation(void (*add_rows)());
};

}  // namespace perf
