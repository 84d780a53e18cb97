# For each C call, an interface that takes arrays of any type and rank, and the function behind it.
foreach(call IN LISTS c_calls)
  string(REGEX MATCH "(.+)\\((.+)\\)" call "${call}")
  set(name ${CMAKE_MATCH_1})
  string(REPLACE "," ";" arrays "${CMAKE_MATCH_2}")
  list(JOIN arrays ", " names)
  string(REGEX REPLACE "[a-z]+:" "" names "${names}")
  string(APPEND interfaces
    "    integer(c_int) function botrys_${name}(${names}, options) &\n"
    "        bind(c, name='botrys_fortran_${name}')\n      import\n")
  foreach(array IN LISTS arrays)
    string(REGEX REPLACE ":(info|rank|residuals)$" ", optional:\\1" array "${array}")
    string(REGEX REPLACE "^out" "inout" array "${array}")
    string(REGEX REPLACE "^([a-z]+)(.*):" "intent(\\1)\\2 :: " array "${array}")
    string(APPEND interfaces "      type(*), dimension(..), ${array}\n")
  endforeach()
  string(APPEND interfaces
    "      type(botrys_options), intent(in), optional :: options\n    end function\n")
  string(REGEX REPLACE "[a-z_]+" "const CFI_cdesc_t* \\0" parameters "${names}")
  string(REGEX REPLACE "[a-z_]+" "array_of(\\0)" arguments "${names}")
  string(APPEND functions
    "int botrys_fortran_${name}(${parameters}, const botrys_options* options) {\n"
    "  return botrys_${name}(${arguments}, options);\n}\n")
endforeach()
configure_file(botrys.f90.in botrys.f90 @ONLY)
configure_file(descriptors.c.in descriptors.c @ONLY)

botrys_foreign_library(fortran ${CMAKE_CURRENT_BINARY_DIR}/botrys.f90 ${CMAKE_CURRENT_BINARY_DIR}/descriptors.c)
target_link_libraries(botrys_fortran PUBLIC botrys_c)
target_include_directories(botrys_fortran
  PRIVATE ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES}
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/botrys.mod TYPE INCLUDE)
