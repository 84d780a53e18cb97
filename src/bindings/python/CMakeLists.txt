find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

list(TRANSFORM c_calls REPLACE "(.+)\\(.+" "BOTRYS_ENTRY(\\1)" OUTPUT_VARIABLE bindings)
list(JOIN bindings "\n" bindings)
file(CONFIGURE OUTPUT calls.inc CONTENT "${bindings}\n")

nanobind_add_module(botrys_python NOMINSIZE NB_SUPPRESS_WARNINGS native.cpp $<TARGET_OBJECTS:botrys_c_calls>)
target_include_directories(botrys_python PRIVATE ../c ../.. ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(botrys_python PRIVATE
  BOTRYS_CUDA=$<BOOL:${Kokkos_ENABLE_CUDA}> BOTRYS_HIP=$<BOOL:${Kokkos_ENABLE_HIP}>)
target_link_libraries(botrys_python PRIVATE $<LINK_ONLY:botrys>)
add_dependencies(botrys_libraries botrys_python)

# The build tree has the package in python/, and a wheel has Kokkos beside it.
set(package ${PROJECT_BINARY_DIR}/python/botrys)
set_target_properties(botrys_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/botrys botrys/*.py*)
foreach(module IN LISTS modules)
  configure_file(botrys/${module} ${package}/${module} COPYONLY)
endforeach()
install(TARGETS botrys_python RUNTIME_DEPENDENCIES PRE_INCLUDE_REGEXES kokkos PRE_EXCLUDE_REGEXES .*
        LIBRARY DESTINATION botrys COMPONENT python EXCLUDE_FROM_ALL)
