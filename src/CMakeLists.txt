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

# An operation is a folder of ops/. Its cpu*.cpp and gpu*.cpp are kernel files.
set(operations band block_tridiagonal cholesky expm gemm lu qr ragged solve spectral)

list(TRANSFORM operations REPLACE "(.+)" "ops/\\1/*.cpp")
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${operations}
     runtime/*.cpp runtime/memory/*.cpp backends/team/*.cpp)
foreach(hardware IN ITEMS cpu gpu)
  set(${hardware}_kernel_files ${sources})
  list(FILTER ${hardware}_kernel_files INCLUDE REGEX "/${hardware}[^/]*$")
  list(REMOVE_ITEM sources ${${hardware}_kernel_files})
endforeach()
list(APPEND cpu_kernel_files ops/pattern_product/cpu.cpp backends/cpu/copies.cpp
     backends/cpu/interleaved_loader.cpp backends/cpu/product.cpp backends/cpu/row_copies.cpp)
list(TRANSFORM BOTRYS_VENDORS REPLACE "(.+)" "backends/vendor/\\1.cpp" OUTPUT_VARIABLE libraries)

add_library(botrys ${sources} ${libraries})
if(BOTRYS_HAS_GPU)
  target_sources(botrys PRIVATE backends/gpu/gpu.cpp)
endif()
target_link_libraries(botrys PRIVATE ${BOTRYS_VENDOR_TARGETS})
botrys_library(botrys botrys)
botrys_precompiles(botrys <Kokkos_Core.hpp>)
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

set(gpu_kernels none)
if(BOTRYS_HAS_GPU)
  set(gpu_kernels plain)
  if(Kokkos_ENABLE_CUDA AND NOT BOTRYS_GPU_PLAIN)
    set(gpu_kernels native)
  endif()
  botrys_kernels(botrys_gpu ${gpu_kernel_files})
  foreach(target IN LISTS kernel_targets)
    botrys_uses_kokkos(${target}) # for its compiler and its architecture
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${BOTRYS_GPU_PLAIN}>:BOTRYS_GPU_PLAIN>)
  endforeach()
endif()

botrys_kernels(botrys_cpu ${cpu_kernel_files})
add_library(botrys_cpu OBJECT backends/cpu/hardware.cpp)
botrys_part(botrys_cpu)
target_sources(botrys PRIVATE $<TARGET_OBJECTS:botrys_cpu>)
foreach(target IN LISTS kernel_targets ITEMS botrys_cpu)
  target_compile_options(${target} PRIVATE ${BOTRYS_CPU_FLAGS})
endforeach()
foreach(target IN LISTS kernel_targets)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  botrys_precompiles(${target} <backends/cpu/kernel.hpp>)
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
