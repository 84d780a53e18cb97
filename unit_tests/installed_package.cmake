# Installs botrys, builds examples/ as a project of its own against that, and runs them.
set(work ${BUILD}/installed_package)
file(REMOVE_RECURSE ${work})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/prefix)
run(${CMAKE_COMMAND} -S ${SOURCE}/examples -B ${work}/build -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${work}/prefix -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${work}/build --parallel 2)
run(${work}/build/first_solve)
run(${work}/build/heat_adi)
run(${work}/build/stiff_kinetics)
run(${work}/build/finite_strain)
run(${work}/build/combustion ${SOURCE}/data/combustion_cases.txt)
if(MPI)  # on one rank, which needs no launcher
  run(${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 ${work}/build/mpi_chemistry 20)
endif()
