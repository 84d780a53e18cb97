// cuSPARSE's sparse routines. Its sum and product are reached through Kokkos Kernels.
#include "cusparse.hpp"
#include "sparse_peers.hpp"

namespace perf {
namespace {

using C = const SparseCase&;

template <class T>
Kokkos::View<T*> fresh(std::size_t size) {
  return Kokkos::View<T*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "fresh"), size);
}

void multiply(C c, cusparseOperation_t op) {
  static Kokkos::View<char*, Kokkos::MemoryTraits<Kokkos::Unmanaged>> kept = [] {
    void* memory = nullptr;
    if (cudaMalloc(&memory, 64 << 20) != cudaSuccess) throw std::bad_alloc();
    return decltype(kept)(static_cast<char*>(memory), 64 << 20);
  }();
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnVecDescr_t x = nullptr, y = nullptr;
  check(cusparseCreateCsr(&a, c.n, c.n, c.a.nnz(), const_cast<int*>(c.a.graph.row_map.data()),
                          c.a.graph.entries.data(), c.a.values.data(), CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  check(cusparseCreateDnVec(&x, c.n, c.x.data(), CUDA_R_64F));
  check(cusparseCreateDnVec(&y, c.n, c.y.data(), CUDA_R_64F));
  const double one = 1, zero = 0;
  std::size_t bytes = 0;
  check(cusparseSpMV_bufferSize(cusparse(), op, &one, a, x, &zero, y, CUDA_R_64F,
                                CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  if (bytes > kept.size()) throw std::bad_alloc();
  check(cusparseSpMV(cusparse(), op, &one, a, x, &zero, y, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT,
                     kept.data()));
  check(cusparseDestroySpMat(a));
  check(cusparseDestroyDnVec(x));
  check(cusparseDestroyDnVec(y));
}

void transpose(C c) {
  const auto values = fresh<double>(c.a.nnz());
  const auto offsets = fresh<int>(c.n + 1), indices = fresh<int>(c.a.nnz());
  const auto call = [&](auto routine, auto* last) {
    check(routine(cusparse(), c.n, c.n, c.a.nnz(), c.a.values.data(), c.a.graph.row_map.data(),
                  c.a.graph.entries.data(), values.data(), offsets.data(), indices.data(),
                  CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                  CUSPARSE_CSR2CSC_ALG1, last));
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  call(cusparseCsr2cscEx2, fresh<char>(bytes).data());
}

/// It neither checks the indices nor sums repeats.
void from_coo(C c) {
  const int count = c.i.extent_int(0);
  const auto i = fresh<int>(count), j = fresh<int>(count), order = fresh<int>(count),
             offsets = fresh<int>(c.n + 1);
  const auto values = fresh<double>(count), given = c.values;
  const auto rows = c.i, columns = c.j;
  Kokkos::parallel_for(
      "copy", count, KOKKOS_LAMBDA(int e) { i(e) = rows(e), j(e) = columns(e), order(e) = e; });
  std::size_t bytes = 0;
  check(cusparseXcoosort_bufferSizeExt(cusparse(), c.n, c.n, count, i.data(), j.data(), &bytes));
  check(cusparseXcoosortByRow(cusparse(), c.n, c.n, count, i.data(), j.data(), order.data(),
                              fresh<char>(bytes).data()));
  check(
      cusparseXcoo2csr(cusparse(), i.data(), count, c.n, offsets.data(), CUSPARSE_INDEX_BASE_ZERO));
  Kokkos::parallel_for(
      "gather", count, KOKKOS_LAMBDA(int e) { values(e) = given(order(e)); });
}

const bool offered = [] {
  const auto offer = [](const char* operation, SparseCall call) {
    sparse_peers().push_back({operation, "cuSPARSE", std::move(call)});
  };
  offer("multiply", [](C c) { multiply(c, CUSPARSE_OPERATION_NON_TRANSPOSE); });
  offer("multiply transposed", [](C c) { multiply(c, CUSPARSE_OPERATION_TRANSPOSE); });
  offer("transpose", transpose);
  offer("from_coo", from_coo);
  return true;
}();

}  // namespace
}  // namespace perf
