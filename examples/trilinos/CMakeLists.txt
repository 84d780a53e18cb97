# A project that has Trilinos, and builds botrys on the Kokkos that comes with it.
cmake_minimum_required(VERSION 3.22)
project(botrys_with_trilinos C CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
find_package(MPI REQUIRED)
find_package(Trilinos REQUIRED COMPONENTS Belos Ifpack2 Tpetra)
add_subdirectory(../.. botrys EXCLUDE_FROM_ALL)

add_executable(reaction_diffusion reaction_diffusion.cpp)
target_link_libraries(reaction_diffusion PRIVATE botrys::sparse ${Trilinos_LIBRARIES} MPI::MPI_CXX)
