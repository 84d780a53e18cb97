find_package(GTest REQUIRED)
find_package(LAPACK REQUIRED)

# These know botrys only through driver.hpp, so they need no GPU compiler.
add_library(numerical_tests OBJECT
  banded_test.cpp block_tridiagonal_test.cpp cholesky_test.cpp differential_test.cpp expm_corpus_test.cpp
  expm_test.cpp function_test.cpp gemm_test.cpp hostile_function_test.cpp hostile_solve_test.cpp
  in_kernel_test.cpp lapack_ratios_test.cpp large_test.cpp lu_test.cpp
  matrices.cpp middle_sizes_test.cpp qr_test.cpp reproducible_test.cpp
  second_look_test.cpp solve_adjoint_test.cpp solve_failure_test.cpp solve_test.cpp
  triangular_test.cpp tridiagonal_test.cpp)
target_include_directories(numerical_tests PUBLIC ${PROJECT_SOURCE_DIR}/support ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(numerical_tests PUBLIC GTest::gmock LAPACK::LAPACK)

add_executable(unit_tests
  band_driver.cpp band_shapes_test.cpp driver.cpp function_driver.cpp fast_math_test.cpp guest_test.cpp
  host_program_test.cpp in_kernel_driver.cpp
  limits_test.cpp main.cpp misuse_test.cpp ragged_test.cpp shapes_test.cpp status_test.cpp)
target_link_libraries(unit_tests PRIVATE numerical_tests botrys::botrys)
botrys_uses_kokkos(unit_tests)
set_source_files_properties(host_program_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS BOTRYS_TEST_LAPACK=$<BOOL:${BOTRYS_HAS_LAPACK}>)
set_source_files_properties(fast_math_test.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)

foreach(suite IN ITEMS Solve SolveFailure SolveAdjoint Large MiddleSizes Lu Triangular Cholesky Gemm Qr Expm ExpmCorpus
                       Tridiagonal Banded BlockTridiagonal BandShapes Shapes Misuse Overlap Status Version Guest
                       Family InKernel Ragged/* Pointers RaggedMisuse Differential LapackRatios Limits
                       Reproducible HostileSolve HostileFunction SecondLook BlockTridiagonalSolve
                       FastMath/* HostProgram)
  string(REPLACE "/*" "" name ${suite})
  add_test(NAME ${name} COMMAND unit_tests --gtest_filter=${suite}.* --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_custom_target(botrys_tests)
add_dependencies(botrys_tests unit_tests botrys_libraries)
if(BOTRYS_ENABLE_SPARSE)
  add_subdirectory(sparse)
  add_dependencies(botrys_tests sparse_tests)
endif()
if(BOTRYS_ENABLE_MPI)
  add_subdirectory(mpi)
  add_dependencies(botrys_tests mpi_tests)
endif()

add_subdirectory(bindings)
add_subdirectory(manual)

set(sentences "B must be .batch, row." "the same scalar type" "must hold float, double"
              "must not be a View of const" "info must hold int" "left out of BOTRYS_SCALARS")
if(BOTRYS_HAS_GPU)
  list(APPEND sentences "memory that the execution space can access")
endif()
set(case 0)
foreach(sentence IN LISTS sentences)
  math(EXPR case "${case} + 1")
  add_library(wrong_type_${case} OBJECT EXCLUDE_FROM_ALL wrong_types.cpp)
  target_compile_definitions(wrong_type_${case} PRIVATE CASE=${case})
  target_link_libraries(wrong_type_${case} PRIVATE botrys::botrys)
  botrys_uses_kokkos(wrong_type_${case})
  set_target_properties(wrong_type_${case} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME WrongType${case}
           COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target wrong_type_${case})
  set_tests_properties(WrongType${case} PROPERTIES RESOURCE_LOCK build
                       PASS_REGULAR_EXPRESSION "static.assert[^\n]*botrys[^\n]*${sentence}")
endforeach()

add_test(NAME Configure
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/configure.cmake)
add_test(NAME InstalledPackage
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                 -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                 -DFLAGS=${CMAKE_CXX_FLAGS} -DMPI=${BOTRYS_ENABLE_MPI} -DSUNDIALS=${BOTRYS_ENABLE_SUNDIALS}
                 -DC=$<TARGET_EXISTS:botrys::c> -DFORTRAN=${BOTRYS_ENABLE_FORTRAN}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/installed_package.cmake)
