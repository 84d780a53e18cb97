// The one place that calls Kokkos Kernels, which only GPU calls do. Its routines
// get only matrices that have entries, and its sums and products only such as have sorted rows and
// no column twice.
#pragma once

#include <botrys/sparse/matrix.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_SortCrs.hpp>
#include <KokkosSparse_spadd.hpp>
#include <KokkosSparse_spgemm.hpp>
#include <KokkosSparse_spmv.hpp>
#endif

namespace botrys::detail::sparse::kernels {

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

/// Runs a routine that can only use the default instance, in its place in the order of `exec`.
template <class Exec, class Routine>
void on_default_instance(const Exec& exec, Routine routine) {
  exec.fence();
  routine();
  Exec{}.fence();
}

template <class M>
using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<
    OffsetOf<M>, OrdinalOf<M>, ValueOf<M>, typename M::execution_space, typename M::memory_space,
    typename M::memory_space>;

template <class Exec, class M, class X, class Y>
void spmv(const Exec& exec, Op op, ValueOf<M> alpha, const M& a, const X& x, ValueOf<M> beta,
          const Y& y) {
  const char* mode = op == Op::none                                            ? "N"
                     : op == Op::transpose || std::is_arithmetic_v<ValueOf<M>> ? "T"
                                                                               : "H";

  // The vendors' routines take no row that names a column twice, which only a pass over A can tell.
  KokkosSparse::SPMVHandle<Exec, M, X, Y> native(KokkosSparse::SPMV_NATIVE);
  KokkosSparse::spmv(exec, &native, mode, alpha, a, x, beta, y);
}

/// The pattern of a sum, and then its values.
template <class M>
class GpuAdder {
 public:
  template <class Exec>
  M prepare(const Exec& exec, const Rows<M>& first, const Rows<M>& second) {
    const M a = borrowed(first), b = borrowed(second);
    handle_.create_spadd_handle(true, true);
    M c;
    KokkosSparse::spadd_symbolic(exec, &handle_, a, b, c);
    return assemble<M>(a.numRows(), a.numCols(), c.graph.row_map, c.graph.entries, c.values);
  }

  template <class Exec>
  void fill(const Exec& exec, ValueOf<M> alpha, const Rows<M>& a, ValueOf<M> beta, const Rows<M>& b,
            M c) {
    KokkosSparse::spadd_numeric(exec, &handle_, alpha, borrowed(a), beta, borrowed(b), c);
  }

 private:
  Handle<M> handle_;
};

template <class M>
void sort_on_gpu(const GpuSpace& exec, const M& a) {
  KokkosSparse::sort_crs_matrix(exec, a);
}

/// The pattern of a product, and then its values.
template <class M>
class GpuMultiplier {
 public:
  M prepare(const GpuSpace& exec, const Rows<M>& a, const Rows<M>& b) {
    handle_.create_spgemm_handle();
    M c;
    on_default_instance(exec, [&] {
      KokkosSparse::spgemm_symbolic(handle_, borrowed(a), false, borrowed(b), false, c);
    });
    return c;
  }

  /// Both at once, which is faster where nothing need be kept.
  static M multiply(const GpuSpace& exec, const Rows<M>& a, const Rows<M>& b) {
    M c;
    on_default_instance(
        exec, [&] { c = KokkosSparse::spgemm<M>(borrowed(a), false, borrowed(b), false); });
    return c;
  }

  void fill(const GpuSpace& exec, const Rows<M>& a, const Rows<M>& b, M c) {
    on_default_instance(exec, [&] {
      KokkosSparse::spgemm_numeric(handle_, borrowed(a), false, borrowed(b), false, c);
    });
  }

 private:
  Handle<M> handle_;
};

#else

template <class M>
void sort_on_gpu(const GpuSpace& exec, const M& a);
template <class M>
class GpuMultiplier;
template <class M>
class GpuAdder;
template <class... Arguments>
void spmv(const Arguments&... arguments);

#endif

}  // namespace botrys::detail::sparse::kernels
