add_executable(sparse_tests ../support/main.cpp batched_test.cpp host_program_test.cpp input_test.cpp matrix_test.cpp)
target_include_directories(sparse_tests PRIVATE ../support ${PROJECT_SOURCE_DIR}/support)
target_link_libraries(sparse_tests PRIVATE botrys::sparse GTest::gmock)
target_compile_options(sparse_tests PRIVATE -O0)  # Kokkos Kernels takes minutes to optimise
botrys_uses_kokkos(sparse_tests)
add_test(NAME Sparse COMMAND sparse_tests --gtest_brief=1)
