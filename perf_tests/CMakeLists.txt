find_package(benchmark REQUIRED)
if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()

add_library(perf_inputs OBJECT inputs.cpp)
target_include_directories(perf_inputs PUBLIC ${PROJECT_SOURCE_DIR}/support)
target_link_libraries(perf_inputs PUBLIC botrys::botrys)
botrys_uses_kokkos(perf_inputs)

if(BOTRYS_ENABLE_MPI)
  add_executable(mpi_perf mpi_perf.cpp)
  target_link_libraries(mpi_perf PRIVATE perf_inputs botrys::mpi)
  botrys_uses_kokkos(mpi_perf)
endif()

add_executable(perf_tests band_operations.cpp block_operations.cpp ceilings.cpp doubt_operations.cpp
  function_operations.cpp in_kernel_operations.cpp main.cpp operations.cpp ragged_operations.cpp
  spectral_operations.cpp table.cpp through_c.cpp)
set_source_files_properties(doubt_operations.cpp PROPERTIES
  COMPILE_DEFINITIONS PERF_DATA="${PROJECT_SOURCE_DIR}/data")
target_link_libraries(perf_tests PRIVATE perf_inputs botrys::c benchmark::benchmark)

if(BOTRYS_ENABLE_SPARSE)
  target_sources(perf_tests PRIVATE pattern_operations.cpp peers/kokkos_kernels.cpp
    peers/team_kokkos_kernels.cpp)
  target_link_libraries(perf_tests PRIVATE botrys::sparse)
  add_executable(sparse_perf sparse_perf.cpp peers/sparse_kokkos_kernels.cpp)
  target_link_libraries(sparse_perf PRIVATE botrys::sparse)
  if(Kokkos_ENABLE_CUDA)
    target_sources(sparse_perf PRIVATE peers/sparse_cusparse.cpp)
    target_link_libraries(sparse_perf PRIVATE CUDA::cusparse)
  endif()
  botrys_uses_kokkos(sparse_perf)
endif()

if(Kokkos_ENABLE_CUDA)
  target_sources(perf_tests PRIVATE peers/cublas.cpp peers/cusparse.cpp)
  target_link_libraries(perf_tests PRIVATE CUDA::cublas CUDA::cusolver CUDA::cusparse)
elseif(Kokkos_ENABLE_HIP)
  find_package(rocsolver REQUIRED)
  target_sources(perf_tests PRIVATE peers/rocsolver.cpp)
  target_link_libraries(perf_tests PRIVATE roc::rocsolver roc::rocblas)
else()
  find_package(LAPACK REQUIRED)
  target_sources(perf_tests PRIVATE peers/lapack.cpp)
  target_link_libraries(perf_tests PRIVATE LAPACK::LAPACK ${CMAKE_DL_LIBS})

  set_source_files_properties(in_kernel_operations.cpp spectral_operations.cpp
    peers/team_kokkos_kernels.cpp PROPERTIES COMPILE_OPTIONS "${BOTRYS_CPU_FLAGS}")

  find_library(BOTRYS_MKL_LIBRARY NAMES mkl_rt libmkl_rt.so.3 libmkl_rt.so.2 HINTS $ENV{MKLROOT}/lib)
  if(BOTRYS_MKL_LIBRARY)
    set_source_files_properties(peers/lapack.cpp PROPERTIES
      COMPILE_DEFINITIONS PERF_MKL_LIBRARY="${BOTRYS_MKL_LIBRARY}")
  endif()

  find_library(BOTRYS_XSMM_LIBRARY xsmm)
  if(BOTRYS_XSMM_LIBRARY)
    target_sources(perf_tests PRIVATE peers/xsmm.cpp)
    target_link_libraries(perf_tests PRIVATE ${BOTRYS_XSMM_LIBRARY} LAPACK::LAPACK)
  endif()

  # Each of Eigen's fixed sizes takes some ten seconds to compile.
  find_package(Eigen3 REQUIRED NO_MODULE)
  foreach(scalar IN ITEMS double float complex_float complex_double)
    set(BOTRYS_EIGEN_SIZES_${scalar} 3 4 6 8 16 CACHE STRING "Eigen's fixed sizes for ${scalar}")
    foreach(size IN LISTS BOTRYS_EIGEN_SIZES_${scalar} ITEMS 0)
      set(peer eigen_${scalar}_${size})
      add_library(${peer} OBJECT peers/eigen.cpp)
      target_compile_definitions(${peer} PRIVATE PERF_SCALAR=${scalar} PERF_SIZE=${size})
      target_compile_options(${peer} PRIVATE ${BOTRYS_CPU_FLAGS} -w)
      target_include_directories(${peer} PRIVATE ${PROJECT_SOURCE_DIR}/support)
      target_link_libraries(${peer} PRIVATE Eigen3::Eigen)
      target_link_libraries(perf_tests PRIVATE ${peer})
    endforeach()
  endforeach()
endif()
botrys_uses_kokkos(perf_tests)

if(BOTRYS_ENABLE_FORTRAN)
  add_library(languages MODULE languages/calls.cpp languages/calls.f90)
  target_include_directories(languages PRIVATE ${PROJECT_SOURCE_DIR}/support)
  target_link_libraries(languages PRIVATE botrys::botrys botrys::fortran)
  botrys_uses_kokkos(languages)
endif()

find_package(Threads REQUIRED)
add_executable(callers_perf callers_perf.cpp)
target_link_libraries(callers_perf PRIVATE botrys::c Threads::Threads)
