# Finds Kokkos, unless the parent project has it, and defines botrys_uses_kokkos().

if(NOT TARGET Kokkos::kokkos)
  # pip and FetchContent build in a clone, whose origin may be a checkout where the scripts have run.
  execute_process(COMMAND git -C ${PROJECT_SOURCE_DIR} remote get-url origin
                  OUTPUT_VARIABLE origin OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  string(REGEX REPLACE "^file://|/\\.git/?$" "" origin "${origin}")
  if(NOT IS_ABSOLUTE "${origin}")
    set(origin "${PROJECT_SOURCE_DIR}")
  endif()
  find_package(Kokkos REQUIRED HINTS "${PROJECT_SOURCE_DIR}/.deps" "${origin}/.deps")
  if(Kokkos_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "botrys needs Kokkos 3.4 or later, and found ${Kokkos_VERSION}.")
  endif()
endif()

# CMake leaves folders within the source tree out of an installed library's search path.
if(Kokkos_DIR)
  get_filename_component(BOTRYS_KOKKOS_LIBRARIES "${Kokkos_DIR}/../.." ABSOLUTE)
endif()

foreach(backend IN ITEMS SYCL OPENMPTARGET OPENACC HPX)
  if(Kokkos_ENABLE_${backend})
    message(FATAL_ERROR "botrys has no kernels for the ${backend} back end of the Kokkos in ${Kokkos_DIR}. "
                        "Set Kokkos_ROOT to one with only Serial, OpenMP, Threads, CUDA or HIP.")
  endif()
endforeach()
foreach(backend IN ITEMS CUDA HIP)
  if(Kokkos_ENABLE_${backend}_RELOCATABLE_DEVICE_CODE)
    message(FATAL_ERROR "botrys cannot link relocatable device code. Use a Kokkos that was built with "
                        "Kokkos_ENABLE_${backend}_RELOCATABLE_DEVICE_CODE=OFF.")
  endif()
endforeach()
if(TARGET Kokkos::kokkoscore)
  get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
endif()
if(kokkos_type STREQUAL STATIC_LIBRARY AND (BUILD_SHARED_LIBS OR BOTRYS_ENABLE_C OR BOTRYS_ENABLE_FORTRAN))
  message(FATAL_ERROR "Kokkos is a static library, so a shared botrys would hold a second copy of its state. "
                      "Build Kokkos with BUILD_SHARED_LIBS=ON. Or build botrys with BUILD_SHARED_LIBS=OFF, "
                      "and without its libraries for C and Fortran, which are always shared.")
endif()

set(BOTRYS_HAS_GPU OFF)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  set(BOTRYS_HAS_GPU ON)
endif()
if(BOTRYS_REQUIRE_BACKEND AND NOT Kokkos_ENABLE_${BOTRYS_REQUIRE_BACKEND})
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} has no ${BOTRYS_REQUIRE_BACKEND} back end. "
                      "Set Kokkos_ROOT to one that has, and configure with --fresh.")
endif()

# A Kokkos built with Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE wants its users compiled likewise.
if(Kokkos_COMPILE_LANGUAGE MATCHES "CUDA|HIP")
  if(NOT DEFINED CMAKE_${Kokkos_COMPILE_LANGUAGE}_ARCHITECTURES)
    set(CMAKE_${Kokkos_COMPILE_LANGUAGE}_ARCHITECTURES ${Kokkos_${Kokkos_COMPILE_LANGUAGE}_ARCHITECTURES})
  endif()
  set(CMAKE_${Kokkos_COMPILE_LANGUAGE}_STANDARD 20)
  enable_language(${Kokkos_COMPILE_LANGUAGE})
endif()

# Compressed, NVIDIA's device code takes less than a third of the room.
if(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA)
  set(flags -Xfatbin=-compress-all)
  if(Kokkos_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND flags --compress-mode=size)
  endif()
  if(Kokkos_COMPILE_LANGUAGE STREQUAL CUDA)
    set(BOTRYS_COMPRESSION "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
  else()
    # nvcc_wrapper gives unknown flags to the host compiler,  so these travel behind an idle one.
    list(JOIN flags " " flags)
    set(BOTRYS_COMPRESSION "$<$<COMPILE_LANGUAGE:CXX>:-Xptxas=-O3 ${flags}>")
  endif()
endif()

# Makes the sources that a target has so far compile as Kokkos code.
function(botrys_uses_kokkos target)
  target_link_libraries(${target} PUBLIC Kokkos::kokkos)
  target_compile_options(${target} PRIVATE ${BOTRYS_COMPRESSION})
  if(Kokkos_COMPILE_LANGUAGE MATCHES "CUDA|HIP")
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES LANGUAGE ${Kokkos_COMPILE_LANGUAGE})
  endif()
endfunction()

# botrys_precompiles(TARGET HEADER...) spares each file the seconds that these headers take. GPU
# compilers have no precompiled headers.
function(botrys_precompiles target)
  if(NOT BOTRYS_HAS_GPU)
    list(TRANSFORM ARGN REPLACE ">" "$<ANGLE-R>")
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>")
  endif()
endfunction()
