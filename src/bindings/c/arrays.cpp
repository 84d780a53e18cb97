// The arrays of the usual layouts.
#include <botrys.h>

botrys_array botrys_none() { return {}; }

botrys_array botrys_number(int type, const void* value) {
  return {const_cast<void*>(value), type, 0, 0, {}, {}};
}

botrys_array botrys_values(int type, const void* data, int64_t count) {
  return {const_cast<void*>(data), type, 0, 1, {count}, {1}};
}

botrys_array botrys_vectors(int type, const void* data, int64_t count, int64_t rows) {
  return {const_cast<void*>(data), type, 0, 2, {count, rows}, {rows, 1}};
}

botrys_array botrys_matrices(int type, const void* data, int64_t count, int64_t rows,
                             int64_t columns, int64_t leading_dimension) {
  return {const_cast<void*>(data),
          type,
          0,
          3,
          {count, rows, columns},
          {leading_dimension * columns, 1, leading_dimension}};
}
