add_executable(mpi_tests main.cpp map_test.cpp shards_test.cpp stream_test.cpp transfers_test.cpp)
target_include_directories(mpi_tests PRIVATE ../support ${PROJECT_SOURCE_DIR}/support)
target_link_libraries(mpi_tests PRIVATE botrys::mpi GTest::gmock)
botrys_uses_kokkos(mpi_tests)
botrys_precompiles(mpi_tests <Kokkos_Core.hpp> <gmock/gmock.h>)

# Open MPI must be told that there may be more ranks than cores, and that root may run them. It does
# not free all that it allocates.
set(environment
    OMP_NUM_THREADS=1 OMP_PROC_BIND=false ASAN_OPTIONS=detect_leaks=0
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
foreach(ranks IN ITEMS 1 2 3 7)
  add_test(NAME Mpi${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                   $<TARGET_FILE:mpi_tests> --gtest_brief=1)
  set_tests_properties(Mpi${ranks} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
