// Lists for explicit instantiations.
#pragma once

#include <botrys/detail/core/operand.hpp>

// Each keeps its code only if the scalar is in BOTRYS_SCALARS.
#if BOTRYS_SCALAR_MASK & 1
#define BOTRYS_IF_FLOAT(...) __VA_ARGS__
#else
#define BOTRYS_IF_FLOAT(...)
#endif
#if BOTRYS_SCALAR_MASK & 2
#define BOTRYS_IF_DOUBLE(...) __VA_ARGS__
#else
#define BOTRYS_IF_DOUBLE(...)
#endif
#if BOTRYS_SCALAR_MASK & 4
#define BOTRYS_IF_COMPLEX_FLOAT(...) __VA_ARGS__
#else
#define BOTRYS_IF_COMPLEX_FLOAT(...)
#endif
#if BOTRYS_SCALAR_MASK & 8
#define BOTRYS_IF_COMPLEX_DOUBLE(...) __VA_ARGS__
#else
#define BOTRYS_IF_COMPLEX_DOUBLE(...)
#endif

/// For an operation's table_of(const Problem<T>&).
#define BOTRYS_INSTANTIATE_TABLE(Problem)                         \
  BOTRYS_IF_FLOAT(BOTRYS_TABLE_OF(Problem<float>))                \
  BOTRYS_IF_DOUBLE(BOTRYS_TABLE_OF(Problem<double>))              \
  BOTRYS_IF_COMPLEX_FLOAT(BOTRYS_TABLE_OF(Problem<ComplexFloat>)) \
  BOTRYS_IF_COMPLEX_DOUBLE(BOTRYS_TABLE_OF(Problem<ComplexDouble>))
#define BOTRYS_TABLE_OF(Problem) template Table<Problem> table_of(const Problem&);

/// For an operation's dispatch(exec, arguments, options).
#define BOTRYS_INSTANTIATE_DISPATCH(Arguments)                    \
  template void dispatch(const Host&, Arguments, const Options&); \
  BOTRYS_WITH_GPU(template void dispatch(const GpuSpace&, Arguments, const Options&);)
