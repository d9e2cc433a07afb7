if(NOT TARGET sley::mpi)
  sley_test(mpi mpi "" sh -c "echo 'skipped: Sley is built without MPI' && exit 77")
  return()
endif()

add_executable(test_mpi suite.c grids.c halos.c messages.c reductions.c files.c particles.c)
add_executable(test_mpi_large large.c)
add_executable(test_mpi_vtk vtk.c)
foreach(target test_mpi test_mpi_large test_mpi_vtk)
  target_link_libraries(${target} PRIVATE support sley::mpi)
endforeach()
target_compile_options(test_mpi PRIVATE -O0) # its kernels need no speed, and build faster

add_executable(test_mpi_sweeps sweeps.c)
add_executable(test_mpi_sweeps_cuda sweeps.c)
foreach(target test_mpi_sweeps test_mpi_sweeps_cuda)
  target_link_libraries(${target} PRIVATE injection sley::mpi_static)
  foreach(function Comm_dup Cart_create Comm_split_type Comm_free File_write_at File_read_at File_sync)
    target_link_options(${target} PRIVATE LINKER:--wrap=MPI_${function})
  endforeach()
endforeach()

# The sanitized builds go without MPI, but LeakSanitizer needs only to be linked. Ranks that use CUDA hang with it.
# So may any under glibc 2.39, whose __tls_get_addr and the sanitizer's free call each other for ever.
include(CheckCSourceCompiles)
include(CheckLinkerFlag)
check_linker_flag(C -fsanitize=leak SLEY_HAS_LEAK_SANITIZER)
check_c_source_compiles("#include <stdlib.h>\n_Static_assert(__GLIBC_MINOR__ == 39, \"\");\nint main(void) { return 0; }"
                        SLEY_HAS_GLIBC_2_39)
if(SLEY_HAS_LEAK_SANITIZER AND NOT SLEY_HAS_GLIBC_2_39)
  target_link_options(test_mpi_sweeps PRIVATE -fsanitize=leak)
  target_compile_definitions(test_mpi_sweeps PRIVATE HAS_LEAK_SANITIZER)
endif()

# installed.sh builds this for itself. Here it is for the linter.
add_executable(mpi_program EXCLUDE_FROM_ALL program/main.c)
target_link_libraries(mpi_program PRIVATE sley::mpi)

# mpi_test(NAME LABEL VARIABLES COMMAND...). A failed assertion ends its rank, and so all, which would wait for it.
function(mpi_test name label variables)
  sley_test(${name} ${label} "${variables};MPIEXEC=${MPIEXEC_EXECUTABLE};CMOCKA_TEST_ABORT=1"
            sh -c ". '${scripts}/common.sh' && \"$@\"" sh ${ARGN})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit")
endfunction()

set(launch sh ${CMAKE_CURRENT_SOURCE_DIR}/launch.sh)
foreach(device IN LISTS devices)
  mpi_test(mpi.${device} mpi SLEY_DEVICE=${device} ${launch} 4 $<TARGET_FILE:test_mpi>)
  if(TARGET euler)
    mpi_test(euler.${device} mpi SLEY_DEVICE=${device} ${python} ${CMAKE_CURRENT_SOURCE_DIR}/euler.py
             $<TARGET_FILE:euler>)
  endif()
  if(TARGET lennard_jones AND NOT device STREQUAL opencl) # PoCL is too slow at compiling
    mpi_test(lennard_jones.${device} mpi SLEY_DEVICE=${device} ${python} ${CMAKE_CURRENT_SOURCE_DIR}/lennard_jones.py
             $<TARGET_FILE:lennard_jones>)
  endif()
endforeach()

foreach(device cpu check cuda)
  mpi_test(mpi_vtk.${device} mpi SLEY_DEVICE=${device} ${latest_python} ${scripts}/vtk_files.py ${PROJECT_BINARY_DIR}
           ${launch} 4 $<TARGET_FILE:test_mpi_vtk>)
endforeach()

# On OpenCL the sweep is slow, and takes the checking device's route.
mpi_test(mpi_sweeps.cpu mpi SLEY_DEVICE=cpu ${launch} 2 $<TARGET_FILE:test_mpi_sweeps>)
mpi_test(mpi_sweeps.check mpi SLEY_DEVICE=check ${launch} 2 $<TARGET_FILE:test_mpi_sweeps>)
mpi_test(mpi_sweeps.cuda mpi SLEY_DEVICE=cuda ${launch} 2 $<TARGET_FILE:test_mpi_sweeps_cuda>)

# Every rank compiles what the cache lacks, and PoCL is slow at that. So the suites that need the same copies and fills
# go first, and then one rank alone.
mpi_test(mpi.opencl.alone mpi SLEY_DEVICE=opencl ${launch} 1 $<TARGET_FILE:test_mpi>)
set_tests_properties(mpi.opencl.alone PROPERTIES DEPENDS "data.opencl;copies.opencl;records.opencl;reduce.opencl")
set_tests_properties(mpi.opencl PROPERTIES DEPENDS mpi.opencl.alone)

# The checking device's memory is the host's, so MPI can stand in for one that is CUDA-aware.
mpi_test(mpi.check.direct mpi "SLEY_DEVICE=check;SLEY_MPI_DIRECT=1" ${launch} 4 $<TARGET_FILE:test_mpi>)
mpi_test(mpi_sweeps.check.direct mpi "SLEY_DEVICE=check;SLEY_MPI_DIRECT=1" ${launch} 2 $<TARGET_FILE:test_mpi_sweeps>)

foreach(device cpu cuda)
  mpi_test(mpi_large.${device} large SLEY_DEVICE=${device} ${launch} 2 $<TARGET_FILE:test_mpi_large>)
  set_tests_properties(mpi_large.${device} PROPERTIES RESOURCE_LOCK memory)
endforeach()

sley_test(mpi_installed mpi "SLEY_DEVICE=cpu;MPIEXEC=${MPIEXEC_EXECUTABLE}" sh ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh)
