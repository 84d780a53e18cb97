// What sparse_perf times, and the libraries that it is timed against.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <functional>
#include <string>
#include <vector>

namespace perf {

using Exec = Kokkos::DefaultExecutionSpace;
using Csr = KokkosSparse::CrsMatrix<double, int, Exec::device_type, void, int>;

/// A is n x n, with the coordinates i, j and values. B is its transpose.
struct SparseCase {
  int n;
  Kokkos::View<int*> i, j;
  Kokkos::View<double*> values, x{}, y{};
  Csr a{}, b{}, unsorted{};
};

using SparseCall = std::function<void(const SparseCase&)>;

struct SparsePeer {
  std::string operation, name;
  SparseCall call;
};

inline std::vector<SparsePeer>& sparse_peers() {
  static std::vector<SparsePeer> peers;
  return peers;
}

}  // namespace perf
