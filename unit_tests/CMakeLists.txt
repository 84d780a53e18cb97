find_package(GTest REQUIRED)
find_package(LAPACK REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS ops/*.cpp contract/*_test.cpp support/*.cpp)
foreach(source IN LISTS sources)
  # A file that knows botrys only through driver.hpp needs no GPU compiler.
  file(STRINGS ${source} needs_kokkos REGEX "^#include .(Kokkos|botrys/[a-z_]*\\.|(run|views|table_walk|host_program)\\.)")
  if(needs_kokkos)
    list(APPEND kokkos_sources ${source})
  else()
    list(APPEND plain_sources ${source})
  endif()
  file(STRINGS ${source} heads REGEX "^(TEST|TEST_F|TEST_P|TYPED_TEST)\\(")
  list(TRANSFORM heads REPLACE "^[A-Z_]*\\(([A-Za-z]*),.*" "\\1")
  list(APPEND suites ${heads})
endforeach()

add_library(numerical_tests OBJECT ${plain_sources})
target_include_directories(numerical_tests PUBLIC support ${PROJECT_SOURCE_DIR}/support
                           ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
target_link_libraries(numerical_tests PUBLIC GTest::gmock LAPACK::LAPACK)
botrys_precompiles(numerical_tests <driver.hpp>)

add_executable(unit_tests ${kokkos_sources})
target_link_libraries(unit_tests PRIVATE numerical_tests botrys::botrys)
botrys_uses_kokkos(unit_tests)
botrys_precompiles(unit_tests <Kokkos_Core.hpp> <gmock/gmock.h>)
set_source_files_properties(contract/host_program_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS BOTRYS_TEST_LAPACK=$<BOOL:${BOTRYS_HAS_LAPACK}>)
set_source_files_properties(contract/fast_math_test.cpp PROPERTIES COMPILE_OPTIONS -ffast-math
                            SKIP_PRECOMPILE_HEADERS ON)

# A test for each suite, and one for any suite that was added since CMake last ran.
list(REMOVE_DUPLICATES suites)
list(TRANSFORM suites REPLACE ".+" "\\0.*:\\0/*" OUTPUT_VARIABLE filters)
list(JOIN filters : all_suites)
list(APPEND suites OtherSuites)
list(APPEND filters -${all_suites})
foreach(suite filter IN ZIP_LISTS suites filters)
  add_test(NAME ${suite} COMMAND unit_tests --gtest_filter=${filter} --gtest_brief=1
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
  add_library(wrong_type_${case} OBJECT EXCLUDE_FROM_ALL contract/wrong_types.cpp)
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
