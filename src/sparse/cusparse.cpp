#include <cusparse.h>

#include <botrys/sparse/cusparse.hpp>

#include "backends/vendor/session.hpp"

namespace botrys::detail::sparse::cusparse {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("botrys::sparse: cuSPARSE failed: ") +
                             cusparseGetErrorString(status));
}

struct Handle {
  cusparseHandle_t sparse = nullptr;

  explicit Handle(const GpuSpace& exec) {
    activate(exec);
    check(cusparseCreate(&sparse));
    check(cusparseSetStream(sparse, exec.cuda_stream()));
  }

  ~Handle() { cusparseDestroy(sparse); }

  static void activate(const GpuSpace& exec) {
    if (cudaSetDevice(exec.cuda_device()) != cudaSuccess) check(CUSPARSE_STATUS_NOT_INITIALIZED);
  }
};

using Session = detail::vendor::Session<Handle>;

cudaDataType type_of(const Csr& a) {
  constexpr cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  return types[static_cast<int>(a.scalar)];
}

}  // namespace

void transpose(const GpuSpace& exec, const Csr& a, int* offsets, int* indices, void* values) {
  const Session session(exec);
  const auto call = [&](auto routine, auto* last) {
    check(routine(session->sparse, a.rows, a.columns, a.count, a.values, a.offsets, a.indices,
                  values, offsets, indices, type_of(a), CUSPARSE_ACTION_NUMERIC,
                  CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last));
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  const auto buffer = allocate<char, botrys::sparse::Matrix<float, GpuSpace>>(
      exec, "buffer", bytes);  // it grows with A
  call(cusparseCsr2cscEx2, buffer.data());
  exec.fence();
}

}  // namespace botrys::detail::sparse::cusparse
