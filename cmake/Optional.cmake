# Finds the optional packages. Each is on where it is found.

# botrys_optional(OPTION PURPOSE PACKAGE [FIND_ARGUMENT...])
macro(botrys_optional option purpose package)
  if(NOT DEFINED ${option})
    find_package(${package} QUIET ${ARGN})
    option(${option} "Use ${package} for ${purpose}" ${${package}_FOUND})
  endif()
  if(${option})
    find_package(${package} REQUIRED ${ARGN})
  endif()
endmacro()

set(MPI_CXX_SKIP_MPICXX ON)
botrys_optional(BOTRYS_ENABLE_MPI "botrys::mpi" MPI COMPONENTS CXX)
if(TARGET Kokkos::kokkoskernels OR KokkosKernels_LIBRARIES)
  option(BOTRYS_ENABLE_SPARSE "Use KokkosKernels for botrys::sparse" ON)
else()  # only one from beside this Kokkos, unless the user names another
  botrys_optional(BOTRYS_ENABLE_SPARSE "botrys::sparse" KokkosKernels HINTS "${Kokkos_DIR}/.."
                  NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/Trilinos13.cmake)

if(BOTRYS_ENABLE_SUNDIALS)
  find_package(SUNDIALS REQUIRED)
endif()

set(BOTRYS_VENDORS)          # the files of src/backends/vendor/ that implement library.hpp
set(BOTRYS_VENDOR_PACKAGES)
set(BOTRYS_VENDOR_TARGETS)
set(BOTRYS_HAS_LAPACK OFF)
set(BOTRYS_HAS_GPU_VENDOR OFF)

# botrys_vendor(OPTION FILE RESULT PACKAGE TARGET...)
macro(botrys_vendor option file result package)
  botrys_optional(${option} "large matrices" ${package})
  if(${option})
    set(${result} ON)
    list(APPEND BOTRYS_VENDORS ${file})
    list(APPEND BOTRYS_VENDOR_PACKAGES ${package})
    list(APPEND BOTRYS_VENDOR_TARGETS ${ARGN})
  endif()
endmacro()

botrys_vendor(BOTRYS_ENABLE_LAPACK lapack BOTRYS_HAS_LAPACK LAPACK LAPACK::LAPACK)
if(BOTRYS_HAS_LAPACK)
  include(${CMAKE_CURRENT_LIST_DIR}/LapackIntegers.cmake)
endif()
if(Kokkos_ENABLE_CUDA)
  botrys_vendor(BOTRYS_ENABLE_CUSOLVER cuda BOTRYS_HAS_GPU_VENDOR CUDAToolkit CUDA::cusolver CUDA::cublas)
elseif(Kokkos_ENABLE_HIP)
  botrys_vendor(BOTRYS_ENABLE_ROCSOLVER rocm BOTRYS_HAS_GPU_VENDOR rocsolver roc::rocsolver roc::rocblas)
endif()
