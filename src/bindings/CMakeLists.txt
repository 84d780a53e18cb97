# The other languages all enter by the C calls.
add_library(botrys_c_calls OBJECT c/arrays.cpp c/operations.cpp c/reader.cpp c/runtime.cpp)
botrys_part(botrys_c_calls)
botrys_uses_kokkos(botrys_c_calls)
target_include_directories(botrys_c_calls PRIVATE c)

# The calls on arrays, each as NAME(in:ARRAY,out:ARRAY,...), for the code that is generated from them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS c/botrys.h)
file(READ c/botrys.h header)
string(REGEX REPLACE "[ \n]+" "" header "${header}")
string(REGEX MATCHALL "intbotrys_[a-z_]+\\(botrys_(in|out)[^)]+\\)" c_calls "${header}")
list(TRANSFORM c_calls REPLACE "^intbotrys_|,constbotrys_options\\*options" "")
list(TRANSFORM c_calls REPLACE "botrys_(in|out)" "\\1:")

# Libraries that programs without C++ link are shared, so that they bring what they need themselves.
function(botrys_foreign_library name)
  add_library(botrys_${name} SHARED ${ARGN})
  botrys_installed(botrys_${name} ${name})
endfunction()

if(BOTRYS_ENABLE_C OR BOTRYS_ENABLE_FORTRAN)
  botrys_foreign_library(c $<TARGET_OBJECTS:botrys_c_calls>)
  target_link_libraries(botrys_c PRIVATE botrys)
  if(Kokkos_ENABLE_CUDA)  # the machine that links may have no driver
    target_link_options(botrys_c INTERFACE LINKER:--allow-shlib-undefined)
  endif()
  target_include_directories(botrys_c PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  file(RELATIVE_PATH pc_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
  configure_file(c/botrys.pc.in botrys.pc @ONLY)
  install(FILES c/botrys.h TYPE INCLUDE)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/botrys.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
if(BOTRYS_ENABLE_FORTRAN)
  add_subdirectory(fortran)
endif()
if(BOTRYS_ENABLE_PYTHON)
  add_subdirectory(python)
endif()
