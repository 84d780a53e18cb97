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
foreach(example IN ITEMS decay_chain finite_strain first_solve gate_design heat_adi stiff_kinetics)
  run(${work}/build/${example})
endforeach()
run(${work}/build/combustion ${SOURCE}/data/combustion_cases.txt)
if(MPI)  # on one rank, which needs no launcher
  run(${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 ${work}/build/mpi_chemistry 20)
endif()
