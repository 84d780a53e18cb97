if(NOT BOTRYS_SCALAR_MASK EQUAL 15)
  set(scalar_definition BOTRYS_SCALAR_MASK=${BOTRYS_SCALAR_MASK})
endif()

# What every part of the library is compiled with. A parent project's -ffast-math must not reach
# the tests for NaN.
function(botrys_part target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
  target_compile_definitions(${target} PUBLIC ${scalar_definition})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

add_library(botrys_all_libs INTERFACE)
set_target_properties(botrys_all_libs PROPERTIES EXPORT_NAME all_libs)
add_library(botrys::all_libs ALIAS botrys_all_libs)
add_custom_target(botrys_libraries)

# Makes a target the library that users link as botrys::NAME.
function(botrys_installed target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN ${BOTRYS_KOKKOS_LIBRARIES})
  add_library(botrys::${name} ALIAS ${target})
  add_dependencies(botrys_libraries ${target})
  install(TARGETS ${target} EXPORT botrys_targets)
endfunction()

# Likewise for one of C++, which has all of its sources.
function(botrys_library target name)
  botrys_part(${target})
  botrys_uses_kokkos(${target})
  botrys_installed(${target} ${name})
  target_link_libraries(botrys_all_libs INTERFACE ${target})
endfunction()

add_library(botrys
  dispatch/band.cpp dispatch/batches.cpp dispatch/block_tridiagonal.cpp dispatch/call.cpp
  dispatch/checks.cpp dispatch/cholesky.cpp dispatch/functions.cpp dispatch/gemm.cpp dispatch/lu.cpp
  dispatch/overlap.cpp dispatch/qr.cpp dispatch/ragged.cpp
  dispatch/ragged_sizes.cpp dispatch/rcond.cpp dispatch/solve.cpp
  dispatch/solve_adjoint.cpp dispatch/status.cpp dispatch/subsets.cpp
  dispatch/tridiagonal_adjoint.cpp dispatch/version.cpp 
  runtime/allocation.cpp runtime/host.cpp runtime/workspace.cpp team/band.cpp
  team/cholesky.cpp team/gemm.cpp team/league.cpp team/lu.cpp team/qr.cpp team/solve.cpp)
if(BOTRYS_VENDORS)
  list(TRANSFORM BOTRYS_VENDORS REPLACE "(.+)" "vendor/\\1.cpp" OUTPUT_VARIABLE libraries)
  target_sources(botrys PRIVATE ${libraries}
    vendor/cholesky.cpp vendor/functions.cpp vendor/gemm.cpp vendor/lu.cpp vendor/qr.cpp vendor/solve.cpp)
  target_link_libraries(botrys PRIVATE ${BOTRYS_VENDOR_TARGETS})
endif()
botrys_library(botrys botrys)
# Little time is spent in these, and they compile a third faster so.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O3" AND NOT BOTRYS_HAS_GPU)
  get_target_property(outer botrys SOURCES)
  list(FILTER outer INCLUDE REGEX "^(dispatch|vendor)/")
  set_source_files_properties(${outer} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()
target_compile_features(botrys PUBLIC cxx_std_20)
target_include_directories(botrys PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Kernel files are compiled once for each scalar, which they know as BOTRYS_SCALAR.
function(botrys_kernels prefix)
  foreach(name IN LISTS BOTRYS_SCALAR_TYPES)
    add_library(${prefix}_${name} OBJECT ${ARGN})
    botrys_part(${prefix}_${name})
    target_sources(botrys PRIVATE $<TARGET_OBJECTS:${prefix}_${name}>)
    target_compile_definitions(${prefix}_${name} PRIVATE BOTRYS_SCALAR=${name})
    list(APPEND targets ${prefix}_${name})
  endforeach()
  set(kernel_targets ${targets} PARENT_SCOPE)
endfunction()

botrys_kernels(botrys_team team/functions.cpp)
foreach(target IN LISTS kernel_targets)
  botrys_uses_kokkos(${target})
endforeach()

set(gpu_kernels none)
if(BOTRYS_HAS_GPU)
  set(gpu_kernels plain)
  if(Kokkos_ENABLE_CUDA AND NOT BOTRYS_GPU_PLAIN)
    set(gpu_kernels native)
  endif()
  botrys_kernels(botrys_gpu
    gpu/band.cpp gpu/block_tridiagonal.cpp gpu/cholesky.cpp gpu/expm.cpp gpu/gemm.cpp gpu/lu.cpp
    gpu/functions.cpp gpu/qr.cpp gpu/second_look.cpp gpu/solve.cpp
    gpu/blocked/cholesky.cpp gpu/blocked/lu.cpp gpu/blocked/qr.cpp gpu/blocked/solve.cpp)
  foreach(target IN LISTS kernel_targets)
    botrys_uses_kokkos(${target})
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${BOTRYS_GPU_PLAIN}>:BOTRYS_GPU_PLAIN>)
  endforeach()
endif()

botrys_kernels(botrys_cpu
  cpu/band.cpp cpu/block_tridiagonal.cpp cpu/cholesky.cpp cpu/copies.cpp cpu/expm_lanes.cpp
  cpu/function_lanes.cpp cpu/function_rows.cpp cpu/functions.cpp
  cpu/gemm.cpp cpu/lanes_loader.cpp cpu/lanes_lu_blocked.cpp
  cpu/lanes_lu_fixed.cpp cpu/lu.cpp cpu/pattern_product.cpp cpu/product.cpp cpu/qr.cpp
  cpu/row_copies.cpp cpu/rows_lu.cpp cpu/second_look.cpp cpu/solve.cpp)
add_library(botrys_cpu OBJECT cpu/instructions.cpp)
botrys_part(botrys_cpu)
target_sources(botrys PRIVATE $<TARGET_OBJECTS:botrys_cpu>)
foreach(target IN LISTS kernel_targets ITEMS botrys_cpu)
  target_compile_options(${target} PRIVATE ${BOTRYS_CPU_FLAGS})
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()

if(BOTRYS_ENABLE_SPARSE)
  add_subdirectory(sparse)
endif()
if(BOTRYS_ENABLE_MPI)
  add_subdirectory(mpi)
endif()

if(BOTRYS_ENABLE_SUNDIALS)
  add_library(botrys_sundials INTERFACE)
  target_link_libraries(botrys_sundials INTERFACE botrys SUNDIALS::nvecserial)
  set_target_properties(botrys_sundials PROPERTIES EXPORT_NAME sundials)
  add_library(botrys::sundials ALIAS botrys_sundials)
  target_link_libraries(botrys_all_libs INTERFACE botrys_sundials)
  install(TARGETS botrys_sundials EXPORT botrys_targets)
endif()
if(BOTRYS_ENABLE_C OR BOTRYS_ENABLE_FORTRAN OR BOTRYS_ENABLE_PYTHON)
  add_subdirectory(bindings)
endif()

list(JOIN BOTRYS_SCALARS " " scalars)
list(JOIN BOTRYS_VENDORS " " vendors)
list(JOIN Kokkos_DEVICES " " backends)
configure_file(build_info.hpp.in build_info.hpp @ONLY)
