# Sets BOTRYS_SCALAR_TYPES, their names in C++, and BOTRYS_SCALAR_MASK, from BOTRYS_SCALARS.

set(scalar_names float double complex_float complex_double)  # in the order of detail::Scalar
set(scalar_types float double ComplexFloat ComplexDouble)
set(BOTRYS_SCALARS "${scalar_names}" CACHE STRING "The scalars that the library is compiled for")

set(unknown_scalars ${BOTRYS_SCALARS})
list(REMOVE_ITEM unknown_scalars ${scalar_names})
if(unknown_scalars OR NOT BOTRYS_SCALARS)
  message(FATAL_ERROR "BOTRYS_SCALARS is '${BOTRYS_SCALARS}', and must list some of '${scalar_names}'.")
endif()

set(BOTRYS_SCALAR_TYPES)
set(BOTRYS_SCALAR_MASK 0)
foreach(name type IN ZIP_LISTS scalar_names scalar_types)
  if(name IN_LIST BOTRYS_SCALARS)
    list(FIND scalar_names ${name} bit)
    list(APPEND BOTRYS_SCALAR_TYPES ${type})
    math(EXPR BOTRYS_SCALAR_MASK "${BOTRYS_SCALAR_MASK} | (1 << ${bit})")
  endif()
endforeach()

if(NOT BOTRYS_SCALAR_MASK EQUAL 15 AND (BOTRYS_ENABLE_TESTS OR BOTRYS_ENABLE_EXAMPLES OR BOTRYS_ENABLE_BENCHMARKS))
  message(FATAL_ERROR "The tests, examples and benchmarks need all four scalars in BOTRYS_SCALARS.")
endif()
