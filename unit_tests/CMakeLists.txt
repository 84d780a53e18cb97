find_package(GTest REQUIRED)
find_package(LAPACK REQUIRED)

# These know botrys only through driver.hpp, so they need no GPU compiler.
add_library(numerical_tests OBJECT
  expm_corpus_test.cpp expm_test.cpp matrices.cpp solve_failure_test.cpp solve_test.cpp)
target_include_directories(numerical_tests PUBLIC ${PROJECT_SOURCE_DIR}/support ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(numerical_tests PUBLIC GTest::gmock LAPACK::LAPACK)

add_executable(unit_tests driver.cpp guest_test.cpp main.cpp misuse_test.cpp shapes_test.cpp status_test.cpp)
target_link_libraries(unit_tests PRIVATE numerical_tests botrys::botrys)
botrys_uses_kokkos(unit_tests)

foreach(suite IN ITEMS Solve SolveFailure Expm ExpmCorpus Shapes Misuse Overlap Status Version Guest)
  add_test(NAME ${suite} COMMAND unit_tests --gtest_filter=${suite}.* --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
