include(CheckCCompilerFlag)
include(CheckLanguage)
find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB workload_rows CONFIGURE_DEPENDS everyday/*/rows.c particles/rows.c particles/floats.c particles/doubles.c)
file(GLOB openmp_sources CONFIGURE_DEPENDS peers/openmp*.c everyday/*/openmp.c particles/openmp.c)
file(GLOB cuda_sources CONFIGURE_DEPENDS peers/cuda_*.cu everyday/*/cuda*.cu particles/cuda.cu)

# Sley's side is user code: -O2, and nothing else.
add_executable(sley-bench main.c harness.c idle.c stream.c language.c records.c copies.c python_peer.c transfers.c
               algorithms.c algorithm_jobs.c keyed.c sorting.c
               endurance.c sequences.c startup.c everyday/run.c everyday/workload.c
               everyday/sparse/matrices.c everyday/compute/ispc.c everyday/shapes/jobs.c ${workload_rows})
target_compile_options(sley-bench PRIVATE $<$<COMPILE_LANGUAGE:C>:-O2>)
target_link_libraries(sley-bench PRIVATE sley::sley OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

set(peer_flags -O3 -march=native -ffp-contract=fast -fno-math-errno -fno-trapping-math -Wno-pass-failed)
check_c_compiler_flag(-mprefer-vector-width=512 has_vector_widths)
foreach(width 256 512)
  add_library(openmp_${width} OBJECT ${openmp_sources})
  target_compile_definitions(openmp_${width} PRIVATE VECTOR_WIDTH=${width})
  target_compile_options(openmp_${width} PRIVATE ${peer_flags}
                         $<$<BOOL:${has_vector_widths}>:-mprefer-vector-width=${width}>)
  target_link_libraries(openmp_${width} PRIVATE OpenMP::OpenMP_C sley::sley)
  target_link_libraries(sley-bench PRIVATE openmp_${width})
endforeach()

# Each gang size gives an object for AVX2, one for AVX-512, and one that chooses between them when the program runs.
set(SLEY_BENCH_ISPC_OBJECTS "" CACHE PATH "For a machine without ispc: a copy of another build's bench/ispc folder")
find_program(SLEY_BENCH_ISPC ispc DOC "The compiler of the ISPC peers")
if(SLEY_BENCH_ISPC_OBJECTS)
  file(GLOB ispc_objects "${SLEY_BENCH_ISPC_OBJECTS}/*.o")
  if(NOT ispc_objects)
    message(FATAL_ERROR "SLEY_BENCH_ISPC_OBJECTS: ${SLEY_BENCH_ISPC_OBJECTS} has no objects")
  endif()
elseif(SLEY_BENCH_ISPC AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/everyday/compute/peers.ispc)
  set(narrow_flags --target=avx2-i32x8,avx512skx-i32x16)
  set(wide_flags --target=avx2-i32x16,avx512skx-i16x32 -DWIDE)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ispc)
  foreach(gang narrow wide)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/ispc/${gang})
    set(objects ${stem}.o ${stem}_avx2.o ${stem}_avx512skx.o)
    add_custom_command(OUTPUT ${objects} DEPENDS ${source} VERBATIM
                       COMMAND ${SLEY_BENCH_ISPC} -O3 --pic ${${gang}_flags} ${source} -o ${stem}.o)
    list(APPEND ispc_objects ${objects})
  endforeach()
endif()
if(ispc_objects)
  target_sources(sley-bench PRIVATE ${ispc_objects})
  set_source_files_properties(everyday/compute/ispc.c PROPERTIES COMPILE_DEFINITIONS BENCH_HAS_ISPC)
endif()

set(SLEY_BENCH_ARCHITECTURE 90 CACHE STRING "The compute capability to build the CUDA peers for")
set(scratch ${CMAKE_CURRENT_BINARY_DIR})
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES ${SLEY_BENCH_ARCHITECTURE})
  enable_language(CUDA)
  add_library(cuda_peers STATIC ${cuda_sources})
  target_compile_options(cuda_peers PRIVATE --extended-lambda)
  set_target_properties(cuda_peers PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(sley-bench PRIVATE cuda_peers)
  set_target_properties(sley-bench PROPERTIES CUDA_ARCHITECTURES ${SLEY_BENCH_ARCHITECTURE})
  set(build_thrust "'${CMAKE_CUDA_COMPILER}' -O2 -arch=sm_${SLEY_BENCH_ARCHITECTURE} \
'${CMAKE_CURRENT_SOURCE_DIR}/peers/saxpy_thrust.cu' \
-L'${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/lib64' -o '${scratch}/saxpy_thrust'")
else()
  target_sources(sley-bench PRIVATE peers/no_cuda.c)
endif()

target_sources(sley-bench PRIVATE linear_algebra/rows.c linear_algebra/cpu.c linear_algebra/cuda.c)
set_source_files_properties(linear_algebra/cpu.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
find_package(CUDAToolkit QUIET)
if(CMAKE_CUDA_COMPILER AND TARGET CUDA::cublas AND TARGET CUDA::cufft AND TARGET CUDA::cusparse)
  set_source_files_properties(linear_algebra/cuda.c PROPERTIES COMPILE_DEFINITIONS BENCH_HAS_CUDA_LIBRARIES)
  target_link_libraries(sley-bench PRIVATE CUDA::cublas CUDA::cufft CUDA::cusparse)
endif()

set(build_sley "'${CMAKE_C_COMPILER}' -O2 -I'${PROJECT_SOURCE_DIR}/include' \
'${PROJECT_SOURCE_DIR}/examples/saxpy.c' -L'$<TARGET_FILE_DIR:sley>' -lsley -o '${scratch}/saxpy'")
target_compile_definitions(sley-bench PRIVATE _POSIX_C_SOURCE=200809L BENCH_SCRATCH="${scratch}"
                           BENCH_PYTHON_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/python/serve.py"
                           BENCH_BUILD_SLEY="${build_sley}" BENCH_BUILD_THRUST="${build_thrust}")

# The rows check their results, so the smallest are a test. Nothing in it depends on a time.
if(SLEY_TESTS)
  sley_test(bench_shapes programs "" sley-bench --group shapes --device cpu --small)
endif()

add_subdirectory(mpi)
