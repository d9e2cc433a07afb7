include(CheckCCompilerFlag)
include(CheckLanguage)
find_package(OpenMP REQUIRED COMPONENTS C)

# Sley's side is user code: -O2, and the flags that the package exports.
add_executable(sley-bench main.c harness.c stream.c language.c records.c copies.c python_peer.c transfers.c
               algorithms.c algorithm_jobs.c endurance.c startup.c)
target_compile_options(sley-bench PRIVATE $<$<COMPILE_LANGUAGE:C>:-O2>)
target_link_libraries(sley-bench PRIVATE sley::sley OpenMP::OpenMP_C)

check_c_compiler_flag(-mprefer-vector-width=512 has_vector_widths)
foreach(width 256 512)
  add_library(openmp_${width} OBJECT peers_openmp.c peers_openmp_language.c peers_openmp_algorithms.c)
  target_compile_definitions(openmp_${width} PRIVATE PEER_LIST=openmp_${width}_peers PEER_NAME="OpenMP, ${width}-bit"
                             LANGUAGE_PEER_LIST=openmp_${width}_language_peers
                             ALGORITHM_PEER_LIST=openmp_${width}_algorithm_peers)
  target_compile_options(openmp_${width} PRIVATE -O3 -march=native -ffp-contract=fast -Wno-pass-failed
                         $<$<BOOL:${has_vector_widths}>:-mprefer-vector-width=${width}>)
  target_link_libraries(openmp_${width} PRIVATE OpenMP::OpenMP_C sley::sley)
  target_link_libraries(sley-bench PRIVATE openmp_${width})
endforeach()

set(SLEY_BENCH_ARCHITECTURE 90 CACHE STRING "The compute capability to build the CUDA peers for")
set(scratch ${CMAKE_CURRENT_BINARY_DIR})
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES ${SLEY_BENCH_ARCHITECTURE})
  enable_language(CUDA)
  add_library(cuda_peers STATIC peers_cuda.cu peers_records.cu peers_language.cu peers_transfers.cu peers_algorithms.cu)
  target_compile_options(cuda_peers PRIVATE --extended-lambda)
  set_target_properties(cuda_peers PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(sley-bench PRIVATE cuda_peers)
  set_target_properties(sley-bench PROPERTIES CUDA_ARCHITECTURES ${SLEY_BENCH_ARCHITECTURE})
  set(build_thrust "'${CMAKE_CUDA_COMPILER}' -O2 -arch=sm_${SLEY_BENCH_ARCHITECTURE} \
'${CMAKE_CURRENT_SOURCE_DIR}/saxpy_thrust.cu' \
-L'${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/lib64' -o '${scratch}/saxpy_thrust'")
else()
  target_sources(sley-bench PRIVATE no_cuda_peers.c)
endif()

list(JOIN SLEY_KERNEL_FLAGS " " flags)
set(build_sley "'${CMAKE_C_COMPILER}' -O2 ${flags} -I'${PROJECT_SOURCE_DIR}/include' \
'${PROJECT_SOURCE_DIR}/examples/saxpy.c' -L'$<TARGET_FILE_DIR:sley>' -lsley -o '${scratch}/saxpy'")
target_compile_definitions(sley-bench PRIVATE _POSIX_C_SOURCE=200809L BENCH_SCRATCH="${scratch}"
                           BENCH_PYTHON_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/peers.py"
                           BENCH_BUILD_SLEY="${build_sley}" BENCH_BUILD_THRUST="${build_thrust}")

add_subdirectory(mpi)
