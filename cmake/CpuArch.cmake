# Sets BOTRYS_CPU_FLAGS, the flags of the SIMD kernels, from BOTRYS_CPU_ARCH.

# Kokkos' names for host architectures, and the compilers'.
set(known_architectures
    SNB:sandybridge HSW:haswell BDW:broadwell SKL:skylake SKX:skylake-avx512 ICL:icelake-client
    ICX:icelake-server SPR:sapphirerapids KNL:knl ZEN:znver1 ZEN2:znver2 ZEN3:znver3 ZEN4:znver4
    ZEN5:znver5 ARMV80:armv8-a ARMV81:armv8.1-a ARMV84:armv8.4-a ARMV8_THUNDERX:armv8-a
    ARMV8_THUNDERX2:armv8.1-a A64FX:armv8.2-a ARMV9_GRACE:armv9-a POWER8:power8 POWER9:power9)
set(default_architecture native)
foreach(pair IN LISTS known_architectures)
  string(REPLACE ":" ";" pair ${pair})
  list(GET pair 0 kokkos_name)
  if(Kokkos_ARCH_${kokkos_name} OR kokkos_name IN_LIST Kokkos_ARCH)
    list(GET pair 1 default_architecture)
  endif()
endforeach()
set(BOTRYS_CPU_ARCH ${default_architecture} CACHE STRING "The -march of the CPU kernels")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)")
  set(BOTRYS_CPU_FLAGS -mcpu=${BOTRYS_CPU_ARCH})
else()
  set(BOTRYS_CPU_FLAGS -march=${BOTRYS_CPU_ARCH})
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND BOTRYS_CPU_FLAGS -mprefer-vector-width=512 -mtune=generic)
endif()
list(APPEND BOTRYS_CPU_FLAGS -ffp-contract=fast -fno-math-errno -Wno-psabi)

# The kernels are plain C++, also where the project's C++ compiler is a GPU compiler.
if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  list(APPEND BOTRYS_CPU_FLAGS --host-only)
elseif(CMAKE_CXX_COMPILER MATCHES "hipcc$")
  list(APPEND BOTRYS_CPU_FLAGS -xc++)
endif()
