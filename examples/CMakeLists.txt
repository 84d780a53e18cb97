# Builds as part of botrys, or on its own against an installed botrys.
cmake_minimum_required(VERSION 3.22)
project(botrys_examples CXX)

if(NOT TARGET botrys::botrys)
  find_package(botrys REQUIRED)
endif()
find_package(LAPACK REQUIRED)

foreach(example IN ITEMS first_solve combustion)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE botrys::botrys)
  if(COMMAND botrys_uses_kokkos)
    botrys_uses_kokkos(${example})
  endif()
endforeach()
target_include_directories(combustion PRIVATE ../support)
target_link_libraries(combustion PRIVATE LAPACK::LAPACK)
