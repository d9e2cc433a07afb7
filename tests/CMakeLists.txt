find_package(OpenMP REQUIRED COMPONENTS C)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)

set(devices cpu check opencl cuda)

add_library(support STATIC support.c numbers.c samples.c)
target_include_directories(support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(support PUBLIC _GNU_SOURCE)
target_link_libraries(support PUBLIC ${CMOCKA_LIBRARY})

# sley_test(NAME LABEL VARIABLES COMMAND...). Exit status 77 is a skip, and the test has printed why.
# PoCL compiles each kernel for the cache, and would do so again for the size of its groups.
function(sley_test name label variables)
  list(JOIN SLEY_KERNEL_FLAGS " " flags)
  list(APPEND variables SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
       KERNEL_FLAGS=${flags} SLEY_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache OMP_WAIT_POLICY=passive
       POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/pocl POCL_WORK_GROUP_SPECIALIZATION=0)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${variables}" LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 180)
endfunction()

# The conformance suite: each program runs on each device.
file(GLOB suites CONFIGURE_DEPENDS conformance/*.c)
foreach(source IN LISTS suites)
  get_filename_component(suite ${source} NAME_WE)
  add_executable(test_${suite} ${source})
  target_link_libraries(test_${suite} PRIVATE support $<IF:$<STREQUAL:${suite},allocation>,sley::static,sley::sley>)
  foreach(device IN LISTS devices)
    if(NOT "${suite}.${device}" MATCHES "^(compile_errors|refusals|bounds)[.]cpu$")
      sley_test(${suite}.${device} conformance SLEY_DEVICE=${device} test_${suite})
      set_tests_properties(${suite}.${device} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit")
    endif()
  endforeach()
endforeach()
target_compile_definitions(test_device_code PRIVATE FROM_THE_COMMAND_LINE=5)
foreach(suite threads reductions library queues)
  target_link_libraries(test_${suite} PRIVATE OpenMP::OpenMP_C)
endforeach()
target_link_options(test_allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
set_tests_properties(large.cpu large.check large.opencl large.cuda PROPERTIES LABELS large RESOURCE_LOCK memory)
set_tests_properties(large.opencl large.cuda PROPERTIES RUN_SERIAL ON) # they fill the GPU

# Bounds checks change no result.
foreach(device opencl cuda)
  foreach(suite records tiles)
    sley_test(${suite}.${device}.bounds conformance "SLEY_DEVICE=${device};SLEY_CHECK_BOUNDS=1" test_${suite})
  endforeach()
endforeach()

# What the checking device finds, in the loops that each level of optimisation makes.
foreach(level O0 O2)
  add_executable(test_findings_${level} check/findings.c)
  target_compile_options(test_findings_${level} PRIVATE -${level})
  target_link_libraries(test_findings_${level} PRIVATE support sley::sley)
  sley_test(findings.${level} unit SLEY_DEVICE=check test_findings_${level})
endforeach()

# The loops that this CPU would not choose by itself.
set(other_loops portable)
if(EXISTS /proc/cpuinfo)
  file(STRINGS /proc/cpuinfo has_avx512 REGEX "avx512bw" LIMIT_COUNT 1)
  if(has_avx512)
    list(APPEND other_loops avx2)
  endif()
endif()
foreach(loops IN LISTS other_loops)
  foreach(suite launch data records reductions tiles exact)
    sley_test(${suite}.cpu.${loops} conformance "SLEY_DEVICE=cpu;SLEY_CPU_LOOPS=${loops}" test_${suite})
  endforeach()
endforeach()

# Tests of the library's insides.
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS units)
  get_filename_component(unit ${source} NAME_WE)
  add_executable(test_${unit} ${source})
  target_include_directories(test_${unit} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_${unit} PRIVATE support sley::static)
  sley_test(${unit} unit SLEY_DEVICE=cpu test_${unit})
endforeach()
if(CUDA_INCLUDE_DIR)
  target_compile_definitions(test_cuda_headers PRIVATE HAS_CUDA_HEADERS)
  target_include_directories(test_cuda_headers SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()

find_library(OPENCL_LOADER libOpenCL.so.1 HINTS /usr/local/cuda/lib64)
if(SLEY_WITH_OPENCL AND SLEY_OPENCL_HEADERS AND OPENCL_LOADER)
  add_library(lesser_opencl MODULE opencl/lesser_opencl.c)
  target_compile_definitions(lesser_opencl PRIVATE _GNU_SOURCE)
  target_link_libraries(lesser_opencl PRIVATE -Wl,--no-as-needed ${OPENCL_LOADER} ${CMAKE_DL_LIBS})
  add_executable(test_lesser_device opencl/lesser_device.c)
  target_include_directories(test_lesser_device PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_lesser_device PRIVATE support sley::static)
  foreach(target lesser_opencl test_lesser_device)
    target_compile_options(${target} PRIVATE -idirafter ${SLEY_OPENCL_HEADERS})
  endforeach()
  sley_test(lesser_device unit "SLEY_DEVICE=opencl;SLEY_OPENCL=${CMAKE_CURRENT_BINARY_DIR}/liblesser_opencl.so"
            test_lesser_device)
endif()

# Tests of whole programs, as a user meets them.
file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
foreach(source IN LISTS programs)
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE sley::sley)
endforeach()
add_executable(compile_count_with_gain programs/compile_count.c)
target_compile_definitions(compile_count_with_gain PRIVATE GAIN=3)
target_link_libraries(compile_count_with_gain PRIVATE sley::sley)

# The system's packages, which `make setup` installs, may not be those of the first python3 on the path.
set(python python3)
execute_process(COMMAND python3 -c "import numpy" RESULT_VARIABLE lacks_numpy OUTPUT_QUIET ERROR_QUIET)
if(lacks_numpy AND EXISTS /usr/bin/python3)
  set(python /usr/bin/python3)
endif()

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
foreach(device IN LISTS devices)
  sley_test(programs.${device} programs SLEY_DEVICE=${device} sh ${scripts}/programs.sh)
  sley_test(particles.${device} programs SLEY_DEVICE=${device} sh -c
            ". '${scripts}/common.sh' && '${PROJECT_BINARY_DIR}/examples/particles'")
  set_tests_properties(particles.${device} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit;and 0 left by")
  sley_test(numpy_files.${device} programs SLEY_DEVICE=${device} ${python} ${scripts}/numpy_files.py
            ${PROJECT_BINARY_DIR})
  if(NOT device STREQUAL cpu)
    sley_test(cache.${device} programs SLEY_DEVICE=${device} sh ${scripts}/cache.sh)
    sley_test(prebuilt.${device} programs SLEY_DEVICE=${device} sh ${scripts}/prebuilt.sh)
  endif()
endforeach()
foreach(compiler gcc clang)
  sley_test(host_compiler.${compiler} programs "" sh ${scripts}/host_compiler.sh ${compiler})
endforeach()
foreach(script environment command exit nvrtc_search aarch64)
  sley_test(${script} programs "" sh ${scripts}/${script}.sh)
endforeach()

add_subdirectory(mpi)
add_subdirectory(packages)
