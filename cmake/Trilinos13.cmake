# Mends the targets of the Kokkos and the Kokkos Kernels in Trilinos 13, which Debian ships: the first
# names an include path that is missing, and the second has no target.

if(Kokkos_INCLUDE_DIRS)
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()
if(KokkosKernels_LIBRARIES AND NOT TARGET Kokkos::kokkoskernels)
  add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
  target_link_libraries(Kokkos::kokkoskernels INTERFACE ${KokkosKernels_LIBRARIES} Kokkos::kokkos)
endif()
