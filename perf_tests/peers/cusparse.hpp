// What the peers that use cuSPARSE share.
#pragma once

#include <cusparse.h>

#include <stdexcept>
#include <string>

namespace perf {

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

inline cusparseHandle_t cusparse() {
  static cusparseHandle_t created = nullptr;
  if (created == nullptr) check(cusparseCreate(&created));
  return created;
}

}  // namespace perf
