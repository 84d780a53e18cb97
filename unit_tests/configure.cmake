# Configuring stops, with its cause, at each dependency that would not work. They are stand-ins here.
set(work ${BUILD}/configure_test)
file(REMOVE_RECURSE ${work})

# `lines` go into the package of a Kokkos whose library has this type.
function(expect_refusal words type lines)
  file(WRITE ${work}/kokkos/KokkosConfig.cmake "set(Kokkos_VERSION 4.7.1)
    add_library(Kokkos::kokkoscore ${type} IMPORTED)
    add_library(Kokkos::kokkos INTERFACE IMPORTED)
    ${lines}")
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${work}/build -DKokkos_DIR=${work}/kokkos
                          -DBOTRYS_ENABLE_MPI=OFF -DBOTRYS_ENABLE_SPARSE=OFF ${ARGN}
                  OUTPUT_QUIET ERROR_VARIABLE errors)
  string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
  if(NOT errors MATCHES "${words}")
    message(SEND_ERROR "Configuring did not stop with '${words}': ${errors}")
  endif()
endfunction()

expect_refusal("no kernels for the SYCL" SHARED "set(Kokkos_ENABLE_SYCL ON)")
expect_refusal("relocatable device code" SHARED "set(Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE ON)")
expect_refusal("second copy" STATIC "")

expect_refusal("must list some of" SHARED "" -DBOTRYS_SCALARS=half)

file(WRITE ${work}/wide.cpp [[
  extern "C" void cheev_() {}
  extern "C" void sgemm_() {}
  extern "C" void ilaver_(long long* major, long long* minor, long long* patch) { *major = *minor = *patch = 3; }]])
execute_process(COMMAND c++ -shared -fPIC ${work}/wide.cpp -o ${work}/libwide.so COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${work}/build)
expect_refusal("LAPACK with 32-bit integers" SHARED "" -DBLAS_LIBRARIES=${work}/libwide.so
               -DLAPACK_LIBRARIES=${work}/libwide.so)
