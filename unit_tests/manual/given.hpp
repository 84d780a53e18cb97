// The names that the samples of the manual take for granted. The samples are never linked.
#pragma once

#include <botrys/botrys.hpp>
#include <botrys/in_kernel.hpp>

namespace manual {

using Exec = Kokkos::DefaultExecutionSpace;

inline constexpr int n = 3, cells = 8, count = 8, lda = 3, ldb = 3, nrhs = 1, stride = 9;
extern Exec exec;
extern Kokkos::View<double***> A, F, J, LU;
extern Kokkos::View<double**> b, x, residual, step;
extern Kokkos::View<double*> gamma, cost;
extern Kokkos::View<int**> pivots;
extern Kokkos::View<int*> info, stale, n_of_each;
extern double *A_data, **A_array, **B_array;
extern int* pivot_data;

namespace in_embedding {

using Member = Kokkos::TeamPolicy<Exec>::member_type;
template <class Data>
using Scratch = Kokkos::View<Data, Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;

extern Kokkos::TeamPolicy<Exec> policy;
extern Kokkos::View<double*> A, b, x;
extern Kokkos::View<int*> pivots;

}  // namespace in_embedding
}  // namespace manual
