// As given.hpp, for the page on sparse matrices.
#pragma once

#include <botrys/sparse.hpp>

namespace manual::in_sparse {

using Matrix = botrys::sparse::Matrix<double, Kokkos::DefaultExecutionSpace, int>;

extern Matrix A, P, AP;
extern Kokkos::View<double*> r, z;
void use(const Matrix& matrix);

}  // namespace manual::in_sparse
