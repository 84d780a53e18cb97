// The libraries that botrys is timed against. Each file that is linked in offers its peers when the
// program starts.
#pragma once

#include <functional>
#include <lapack.hpp>
#include <string>
#include <tuple>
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
  /// Of a band on each side. It is stored as for gbsv, or as three arrays if this is 1.
  int width = 0;
  int sides = 1;  ///< The columns of `b`.
};

struct Peer {
  std::string operation, scalar, name;
  int n;
  bool checked;  ///< Whether its result is where botrys would have put it.
  std::function<Run(Buffers)> bind;
};

/// In place of the one size that a peer serves.
constexpr int from_size(int n) { return -n; }
inline constexpr int any_size = from_size(0);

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

inline std::vector<Peer> offered_for(const std::string& operation, const std::string& scalar,
                                     int n) {
  std::vector<Peer> peers = all_peers();
  std::erase_if(peers, [&](const Peer& peer) {
    return peer.operation != operation || peer.scalar != scalar ||
           (peer.n > 0 ? n != peer.n : n < -peer.n);
  });
  return peers;
}

/// How many solves follow the factorisation in "factor_and_20" and "block_tridiagonal".
inline constexpr int solves = 20;
/// Of a block-tridiagonal system. Its `a` is three arrays of row-major blocks.
inline constexpr int block_rows = 32;

inline std::vector<Peer> peers_for(const std::string& operation, const std::string& scalar, int n) {
  if (operation != "factor_and_20") return offered_for(operation, scalar, n);
  std::vector<Peer> peers;
  for (const Peer& factor : offered_for("lu_factor", scalar, n)) {
    for (const Peer& solve : offered_for("lu_solve", scalar, n)) {
      if (solve.name != factor.name) continue;
      peers.push_back({operation, scalar, solve.name, n, false, [=](Buffers d) -> Run {
                         return [first = factor.bind(d), then = solve.bind(d)] {
                           first();
                           for (int i = 0; i < solves; ++i) then();
                         };
                       }});
    }
  }
  return peers;
}

/// A CUDA library's routine for the scalar that `index` counts among S, D, C and Z.
#define PERF_CUDA(prefix, name) \
  std::get<index>(std::tuple(prefix##S##name, prefix##D##name, prefix##C##name, prefix##Z##name))

/// c = a a, by the vendor's GEMM.
void square(int n, const float* a, float* c);
void square(int n, const double* a, double* c);

}  // namespace perf
