if(NOT TARGET sley::mpi)
  return()
endif()
find_package(MPI QUIET REQUIRED COMPONENTS C)

# Sley's side is the example's solver, outside exact mode, since the peer may fuse multiply-adds too.
set(euler ${PROJECT_SOURCE_DIR}/examples/euler)
add_executable(sley-bench-mpi scaling.c ${euler}/solver.c)
target_include_directories(sley-bench-mpi PRIVATE ${euler})
target_compile_options(sley-bench-mpi PRIVATE -O2 -g1 -Wno-conversion)
target_link_libraries(sley-bench-mpi PRIVATE sley::mpi)
add_dependencies(sley-bench-mpi sley_command) # for scaling.sh

foreach(width 256 512)
  add_library(plain_${width} OBJECT plain.c)
  target_include_directories(plain_${width} PRIVATE ${euler})
  target_compile_definitions(plain_${width} PRIVATE PLAIN_SOLVER=plain_${width} PLAIN_NAME="${width}-bit")
  target_compile_options(plain_${width} PRIVATE ${peer_flags} -g1 -fopenmp-simd
                         $<$<BOOL:${has_vector_widths}>:-mprefer-vector-width=${width}>)
  target_link_libraries(plain_${width} PRIVATE MPI::MPI_C)
  target_link_libraries(sley-bench-mpi PRIVATE plain_${width})
endforeach()

if(CMAKE_CUDA_COMPILER)
  add_library(plain_cuda STATIC plain_cuda.cu)
  target_include_directories(plain_cuda PRIVATE ${euler} ${MPI_C_INCLUDE_DIRS})
  target_compile_definitions(plain_cuda PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX INTERFACE BENCH_HAS_CUDA)
  set_target_properties(plain_cuda PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(sley-bench-mpi PRIVATE plain_cuda)
endif()
