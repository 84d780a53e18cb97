// LIBXSMM's generated products, which exist for real scalars.
#include <libxsmm.h>

#include <stdexcept>

#include "peers.hpp"

namespace perf {
namespace {

template <class T>
void offer_gemm() {
  offer<T>("gemm", "LIBXSMM", [](Buffers d) -> Run {
    const libxsmm_mmfunction<T> kernel(LIBXSMM_GEMM_FLAG_NONE, d.n, d.n, d.n, 1, 0,
                                       LIBXSMM_PREFETCH_AUTO);
    if (!kernel) throw std::runtime_error("LIBXSMM has no kernel of this size");
    return [=] {
      const Index entries = d.n * d.n;
      T *a = static_cast<T*>(d.a), *b = static_cast<T*>(d.b), *c = static_cast<T*>(d.other);
      for (Index m = 0; m < d.count; ++m, a += entries, b += entries, c += entries)
        kernel(a, b, c, a + entries, b + entries, c + entries);
    };
  });
}

const bool offered = (offer_gemm<float>(), offer_gemm<double>(), true);

}  // namespace
}  // namespace perf
