# Stops if the LAPACK that was found has 64-bit integers. Its routines may have the usual names.

set(lapack_is_wide OFF)
if(BLA_SIZEOF_INTEGER EQUAL 8 OR BLA_VENDOR MATCHES "ilp")
  set(lapack_is_wide ON)
elseif(NOT CMAKE_CROSSCOMPILING)
  # The version is written over 64 set bits, of which a 32-bit library leaves half.
  file(WRITE ${PROJECT_BINARY_DIR}/lapack_integers.cpp [[
    extern "C" void ilaver_(long long* major, long long* minor, long long* patch);
    int main() {
      long long major = -1, minor = -1, patch = -1;
      ilaver_(&major, &minor, &patch);
      return major > 0 && major < 100 ? 64 : 32;
    }]])
  try_run(lapack_integer_bits lapack_links ${PROJECT_BINARY_DIR}/lapack_integers
          ${PROJECT_BINARY_DIR}/lapack_integers.cpp LINK_LIBRARIES LAPACK::LAPACK)
  if(lapack_integer_bits EQUAL 64)
    set(lapack_is_wide ON)
  endif()
endif()
if(lapack_is_wide)
  message(FATAL_ERROR "botrys needs a LAPACK with 32-bit integers, and ${LAPACK_LIBRARIES} has 64-bit ones. "
                      "Configure with --fresh and -DBLA_SIZEOF_INTEGER=4, or with -DBOTRYS_ENABLE_LAPACK=OFF.")
endif()
