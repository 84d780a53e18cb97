// The tables of the eigenvalue and singular value calls.
#pragma once

#include <botrys/detail/spectral/problem.hpp>

namespace botrys::detail {

template <class T>
Table<HermitianProblem<T>> table_of(const HermitianProblem<T>& problem);

template <class T>
Table<SingularProblem<T>> table_of(const SingularProblem<T>& problem);

}  // namespace botrys::detail
