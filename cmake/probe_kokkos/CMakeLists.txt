# Configures only if CMake finds a Kokkos that can use more than one core. The scripts ask this.
cmake_minimum_required(VERSION 3.22)
project(probe_kokkos CXX)
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 3.4 OR NOT Kokkos_DEVICES MATCHES "OPENMP|THREADS|CUDA|HIP")
  message(FATAL_ERROR "This Kokkos is too old, or has no parallel back end.")
endif()
