# Packs botrys, unpacks it elsewhere, builds examples/ as a project of its own against that, and runs them.
set(work ${BUILD}/installed_package)
file(REMOVE_RECURSE ${work})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${work}/packed -D CPACK_PACKAGE_FILE_NAME=moved)
file(ARCHIVE_EXTRACT INPUT ${work}/packed/moved.tar.gz DESTINATION ${work})
file(REMOVE_RECURSE ${work}/packed)

run(${CMAKE_COMMAND} -S ${SOURCE}/examples -B ${work}/build -G ${GENERATOR} --no-warn-unused-cli
    -DCMAKE_PREFIX_PATH=${work}/moved -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_CXX_FLAGS=${FLAGS} -DCMAKE_C_FLAGS=${FLAGS} -DCMAKE_Fortran_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${work}/build --parallel 2)
foreach(example IN ITEMS decay_chain ensemble_filter finite_strain first_solve gate_design heat_adi
                         stiff_kinetics)
  run(${work}/build/${example})
endforeach()
run(${work}/build/combustion ${SOURCE}/data/combustion_cases.txt)
if(MPI)  # on one rank, which needs no launcher
  run(${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 ${work}/build/mpi_chemistry 20)
endif()
if(SUNDIALS)
  run(${work}/build/cvode_cells 200)
endif()
if(FORTRAN)
  run(${work}/build/from_fortran)
  run(${work}/build/openmp_cells)
endif()
if(C)
  run(${work}/build/from_c)
  file(GLOB_RECURSE description ${work}/moved/botrys.pc)
  run(sh -c "cc ${FLAGS} '${SOURCE}/examples/from_c.c' -o '${work}/by_pkg_config' $(pkg-config --cflags --libs '${description}')")
  run(${work}/by_pkg_config)
endif()
