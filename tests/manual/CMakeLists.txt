# A test for each page of the manual. Some pages need more than Sley, and say here how to build and run their blocks.
if(TARGET sley::mpi)
  find_package(MPI QUIET COMPONENTS C)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE flags)
  string(JOIN " " flags ${flags} $<TARGET_FILE:sley_mpi> -Wl,-rpath,$<TARGET_FILE_DIR:sley_mpi> ${MPI_C_LIBRARIES})
  set(for_mpi "FLAGS=${flags}" MPIEXEC=${MPIEXEC_EXECUTABLE} RANKS=2)
else()
  set(for_mpi LACKS=MPI)
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart)
  string(JOIN " " flags -isystem ${CUDA_INCLUDE_DIR} $<TARGET_FILE:CUDA::cudart>
         -Wl,-rpath,$<TARGET_FILE_DIR:CUDA::cudart>)
  set(for_interop "FLAGS=${flags}" DEVICES=cuda)
else()
  set(for_interop "LACKS=the CUDA toolkit")
endif()

find_library(ZIP_LIBRARY NAMES libzip.so.5 libzip.so.4)
if(NOT ZIP_LIBRARY)
  set(for_files LACKS=libzip)
endif()
if(NOT PNG_FOUND)
  set(for_pictures LACKS=libpng)
endif()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page README.md ${pages})
  get_filename_component(name ${page} NAME_WE)
  sley_test(manual.${name} manual "${without_opencl};${for_${name}}"
            sh ${CMAKE_CURRENT_SOURCE_DIR}/page.sh ${page})
  set_tests_properties(manual.${name} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit")
endforeach()

foreach(device IN LISTS devices)
  sley_test(tutorial.${device} manual SLEY_DEVICE=${device} sh ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh)
  set_tests_properties(tutorial.${device} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit")
endforeach()
