# What Sley does when things around it go wrong. docs/promises.md says which test keeps which promise.

add_library(plugin MODULE plugin.c)
target_link_libraries(plugin PRIVATE sley::sley)
add_executable(test_process process.c)
target_compile_definitions(test_process PRIVATE PLUGIN="$<TARGET_FILE:plugin>")
target_link_libraries(test_process PRIVATE support sley::sley ${CMAKE_DL_LIBS})
add_dependencies(test_process plugin)

# tests/mpi has a sweep too.
add_library(injection OBJECT sweep.c inject.c)
target_include_directories(injection PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(injection PUBLIC support sley::static)
foreach(function malloc calloc realloc aligned_alloc strdup mmap write rename fsync sly_build sly_check_job
                 sly_check_compute)
  target_link_options(injection INTERFACE LINKER:--wrap=${function})
endforeach()

add_executable(test_sweeps scenarios.c)
add_executable(test_opening opening.c)
foreach(target test_sweeps test_opening)
  target_link_libraries(${target} PRIVATE injection)
endforeach()

foreach(device IN LISTS devices)
  sley_test(sweeps.${device} conformance SLEY_DEVICE=${device} test_sweeps)
  sley_test(opening.${device} conformance SLEY_DEVICE=${device} test_opening)
  sley_test(process.${device} conformance SLEY_DEVICE=${device} test_process)
  sley_test(unreported.${device} programs SLEY_DEVICE=${device} sh ${CMAKE_CURRENT_SOURCE_DIR}/unreported.sh)
endforeach()

# A driver with no GPU behind it, so that machines without one test what follows a fault.
add_library(pretend_cuda SHARED pretend_cuda.c pretend_cuda_rest.c)
target_include_directories(pretend_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(pretend_cuda PRIVATE _GNU_SOURCE)
set_target_properties(pretend_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY pretend)
set(pretend SLEY_DEVICE=cuda LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/pretend:$ENV{LD_LIBRARY_PATH})

add_executable(test_lost lost.c)
target_link_libraries(test_lost PRIVATE support sley::sley)
add_dependencies(test_lost pretend_cuda)
add_dependencies(test_opening pretend_cuda)
sley_test(lost.cuda conformance SLEY_DEVICE=cuda test_lost)

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::nvrtc)
  sley_test(lost.pretend conformance "${pretend}" test_lost)

  # Given a folder, Sley has to search for NVRTC, and with prebuilt kernels it may go without.
  sley_test(opening.pretend conformance
            "${pretend};SLEY_NVRTC=${CUDAToolkit_LIBRARY_DIR};SLEY_PREBUILT_DIR=${CMAKE_CURRENT_BINARY_DIR};SLEY_PROFILE=1"
            test_opening)
endif()
if(TARGET CUDA::cudart)
  add_executable(test_cuda_runtime cuda_runtime.c)
  target_link_libraries(test_cuda_runtime PRIVATE support sley::sley CUDA::cudart_static)
  sley_test(cuda_runtime.cuda conformance SLEY_DEVICE=cuda test_cuda_runtime)
endif()
