# Finds the optional vendor libraries. Each is on where it is found.

set(BOTRYS_VENDORS)          # the files of src/vendor/ that implement library.hpp
set(BOTRYS_VENDOR_PACKAGES)
set(BOTRYS_VENDOR_TARGETS)
set(BOTRYS_HAS_LAPACK OFF)
set(BOTRYS_HAS_GPU_VENDOR OFF)

# botrys_vendor(OPTION FILE RESULT PACKAGE TARGET...)
macro(botrys_vendor option file result package)
  if(NOT DEFINED ${option})
    find_package(${package} QUIET)
    option(${option} "Use ${package} for large matrices" ${${package}_FOUND})
  endif()
  if(${option})
    find_package(${package} REQUIRED)
    set(${result} ON)
    list(APPEND BOTRYS_VENDORS ${file})
    list(APPEND BOTRYS_VENDOR_PACKAGES ${package})
    list(APPEND BOTRYS_VENDOR_TARGETS ${ARGN})
  endif()
endmacro()

botrys_vendor(BOTRYS_ENABLE_LAPACK lapack BOTRYS_HAS_LAPACK LAPACK LAPACK::LAPACK)
if(Kokkos_ENABLE_CUDA)
  botrys_vendor(BOTRYS_ENABLE_CUSOLVER cuda BOTRYS_HAS_GPU_VENDOR CUDAToolkit CUDA::cusolver CUDA::cublas)
elseif(Kokkos_ENABLE_HIP)
  botrys_vendor(BOTRYS_ENABLE_ROCSOLVER rocm BOTRYS_HAS_GPU_VENDOR rocsolver roc::rocsolver roc::rocblas)
endif()
