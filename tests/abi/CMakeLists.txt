# The tests `abi` and `abi.mpi`, and the target `abi`, which rewrites their baselines.
set(script sh ${CMAKE_CURRENT_SOURCE_DIR}/abi.sh)
set(env ${CMAKE_COMMAND} -E env SOURCE=${PROJECT_SOURCE_DIR})

sley_test(abi programs "" ${script} check $<TARGET_FILE:sley>)
add_custom_target(abi COMMAND ${env} ${script} record $<TARGET_FILE:sley> VERBATIM)

if(TARGET sley_mpi)
  set(mpi_headers C_INCLUDE_PATH=$<JOIN:$<TARGET_PROPERTY:sley_mpi_objects,INCLUDE_DIRECTORIES>,:>)
  sley_test(abi.mpi programs ${mpi_headers} ${script} check $<TARGET_FILE:sley_mpi>)
  add_custom_target(abi_mpi COMMAND ${env} ${mpi_headers} ${script} record $<TARGET_FILE:sley_mpi> VERBATIM)
  add_dependencies(abi abi_mpi)
else()
  sley_test(abi.mpi programs "" sh -c "echo 'skipped: Sley is built without MPI' && exit 77")
endif()
