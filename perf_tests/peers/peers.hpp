// The libraries that botrys is timed against. Each file that is linked in offers its peers when the
// program starts.
#pragma once

#include <functional>
#include <lapack.hpp>
#include <string>
#include <vector>

#include "../harness.hpp"

namespace perf {

using Run = std::function<void()>;

/// Column-major matrices without gaps. A peer may overwrite them all. Solutions replace `b`, and
/// other results go to `other`.
struct Buffers {
  int n;
  Index count;
  void *a, *b, *other;
  int* pivots;
};

struct Peer {
  std::string operation, scalar, name;
  int n;
  bool checked;  ///< Whether its result is where botrys would have put it.
  std::function<Run(Buffers)> bind;
};

inline constexpr int any_size = 0;

inline std::vector<Peer>& all_peers() {
  static std::vector<Peer> peers;
  return peers;
}

template <class T>
std::string scalar_name() {
  return support::by_scalar<T, const char*>("float", "double", "complex_float", "complex_double");
}

template <class T>
void offer(const std::string& operation, const std::string& name, std::function<Run(Buffers)> bind,
           int n = any_size) {
  const bool checked = operation.ends_with("solve") || operation == "expm" || operation == "gemm";
  all_peers().push_back({operation, scalar_name<T>(), name, n, checked, std::move(bind)});
}

inline std::vector<Peer> peers_for(const std::string& operation, const std::string& scalar, int n) {
  std::vector<Peer> peers = all_peers();
  std::erase_if(peers, [&](const Peer& peer) {
    return peer.operation != operation || peer.scalar != scalar ||
           (peer.n != n && peer.n != any_size);
  });
  return peers;
}

/// c = a a, by the vendor's GEMM.
void square(int n, const float* a, float* c);
void square(int n, const double* a, double* c);

}  // namespace perf
