# Installs the library, its headers and its CMake package.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/botrys)

install(TARGETS botrys_all_libs EXPORT botrys_targets)
install(DIRECTORY src/botrys TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT botrys_targets NAMESPACE botrys:: FILE botrysTargets.cmake DESTINATION ${package_dir})

configure_package_config_file(cmake/botrysConfig.cmake.in botrysConfig.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(botrysConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/botrysConfig.cmake ${PROJECT_BINARY_DIR}/botrysConfigVersion.cmake
        cmake/Trilinos13.cmake DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
