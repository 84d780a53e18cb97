// The libraries that botrys is timed against. They get column-major matrices without gaps.
// Each file that is linked in offers its peers when the program starts.
#pragma once

#include <functional>
#include <lapack.hpp>
#include <string>
#include <vector>

#include "../harness.hpp"

namespace perf {

using Run = std::function<void()>;

/// Overwrites b with the solutions, and may overwrite a.
struct SolvePeer {
  std::string name;
  std::function<Run(int n, Index count, void* a, void* b)> bind;
};

struct ExpmPeer {
  std::string name;
  std::function<Run(int n, Index count, const void* a, void* f)> bind;
};

inline constexpr int any_size = 0;

template <class Peer>
struct Offer {
  std::string scalar;
  int n;
  Peer peer;

  static std::vector<Offer>& all() {
    static std::vector<Offer> offers;
    return offers;
  }
};

template <class T>
std::string scalar_name() {
  return support::by_scalar<T, const char*>("float", "double", "complex_float", "complex_double");
}

template <class T, class Peer>
void offer(Peer peer, int n = any_size) {
  Offer<Peer>::all().push_back({scalar_name<T>(), n, std::move(peer)});
}

template <class Peer>
std::vector<Peer> peers_for(const std::string& scalar, int n) {
  std::vector<Peer> peers;
  for (const auto& offer : Offer<Peer>::all()) {
    if (offer.scalar == scalar && (offer.n == n || offer.n == any_size))
      peers.push_back(offer.peer);
  }
  return peers;
}

/// c = a a, by the vendor's GEMM.
void square(int n, const float* a, float* c);
void square(int n, const double* a, double* c);

}  // namespace perf
