find_package(OpenMP REQUIRED COMPONENTS C)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)

set(devices cpu check opencl cuda)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/no-vendors)
set(without_opencl OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no-vendors OCL_ICD_FILENAMES=)

add_library(support STATIC support.c numbers.c samples.c)
target_include_directories(support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(support PUBLIC _GNU_SOURCE)
target_compile_options(support PUBLIC -UNDEBUG) # kernels that test C's assert need it in every build type
target_link_libraries(support PUBLIC ${CMOCKA_LIBRARY})

# sley_test(NAME LABEL VARIABLES COMMAND...). Exit status 77 is a skip, and the test has printed why.
# PoCL compiles each kernel for the cache, and would do so again for the size of its groups.
function(sley_test name label variables)
  list(APPEND variables SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
       SLEY_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache OMP_WAIT_POLICY=passive
       POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/pocl POCL_WORK_GROUP_SPECIALIZATION=0)
  # The checking device would give PoCL the same kernels that the same test does on opencl.
  if(SLEY_DEVICE=check IN_LIST variables AND NOT name MATCHES "^(compile_errors|refusals|device_code|opening)[.]")
    list(APPEND variables ${without_opencl})
  endif()
  # Schedules leave much for the vendor's compiler to fold, so these are slower if CI turns PoCL's optimiser off.
  if(name MATCHES "^(schedules|parallel_loops|contraction|fusion|fusion_reports)[.]")
    list(APPEND variables POCL_EXTRA_BUILD_FLAGS=)
  endif()
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${variables}" LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 400)
endfunction()

# The conformance suite: each program runs on each device.
file(GLOB suites CONFIGURE_DEPENDS conformance/*.c)
if(WIN32)
  list(FILTER suites EXCLUDE REGEX "/large_files[.]c$") # it needs sparse files, and getrusage
  target_sources(support PRIVATE windows/posix.c)
  target_compile_options(support PUBLIC -Wno-format) # cmocka's formats would be checked as msvcrt.dll's, which has no %jd
endif()
foreach(source IN LISTS suites)
  get_filename_component(suite ${source} NAME_WE)
  add_executable(test_${suite} ${source})
  target_link_libraries(test_${suite} PRIVATE support $<IF:$<STREQUAL:${suite},allocation>,sley::static,sley::sley>)
  foreach(device IN LISTS devices)
    if(NOT "${suite}.${device}" MATCHES "^(compile_errors|bounds)[.]cpu$")
      sley_test(${suite}.${device} conformance SLEY_DEVICE=${device} test_${suite})
      set_tests_properties(${suite}.${device} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit")
    endif()
  endforeach()
endforeach()
target_compile_definitions(test_device_code PRIVATE FROM_THE_COMMAND_LINE=5)
foreach(suite threads reductions library queues same_bits)
  target_link_libraries(test_${suite} PRIVATE OpenMP::OpenMP_C)
endforeach()
find_package(PNG QUIET)
if(PNG_FOUND)
  target_compile_definitions(test_png PRIVATE HAS_LIBPNG)
  target_link_libraries(test_png PRIVATE PNG::PNG)
endif()
target_link_options(test_allocation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
foreach(device IN LISTS devices)
  set_tests_properties(large.${device} PROPERTIES LABELS large RESOURCE_LOCK memory)
  if(TARGET test_large_files)
    set_tests_properties(large_files.${device} PROPERTIES LABELS large RESOURCE_LOCK memory)
  endif()
endforeach()
set_tests_properties(large.opencl large.cuda PROPERTIES RUN_SERIAL ON) # they fill the GPU

if(WIN32) # the rest need a POSIX system
  add_subdirectory(windows)
  return()
endif()

# Products without their libraries. PoCL takes minutes over CLBlast's kernels, so the suite gives that only a few.
foreach(device cpu opencl cuda)
  sley_test(matmul.${device}.plain conformance
            "SLEY_DEVICE=${device};SLEY_OPENBLAS=/none;SLEY_CLBLAST=/none;SLEY_CUBLAS=/none" test_matmul)
endforeach()

# Bounds checks change no result.
foreach(device opencl cuda)
  foreach(suite records tiles)
    sley_test(${suite}.${device}.bounds conformance "SLEY_DEVICE=${device};SLEY_CHECK_BOUNDS=1" test_${suite})
  endforeach()
endforeach()

if(SLEY_IS_FOR_X86_64)
  add_executable(test_ms_bit_fields conformance/data_model.c)
  target_compile_options(test_ms_bit_fields PRIVATE -mms-bitfields -O0)
  target_link_libraries(test_ms_bit_fields PRIVATE support sley::sley)
  foreach(device opencl cuda)
    sley_test(ms_bit_fields.${device} conformance SLEY_DEVICE=${device} test_ms_bit_fields)
  endforeach()
endif()

# What the checking device finds, in the loops that each level of optimisation makes.
foreach(level O0 O2)
  add_executable(test_findings_${level} check/findings.c)
  target_compile_options(test_findings_${level} PRIVATE -${level})
  target_link_libraries(test_findings_${level} PRIVATE support sley::sley)
  sley_test(findings.${level} unit SLEY_DEVICE=check test_findings_${level})
endforeach()

# And what its interpreter finds, which must also give every other kernel the right results.
foreach(suite pointer_findings loop_findings)
  add_executable(test_${suite} check/${suite}.c)
  target_link_libraries(test_${suite} PRIVATE support sley::sley)
  sley_test(${suite} unit SLEY_DEVICE=check test_${suite})
endforeach()
foreach(suite plain_c library records tiles atomics kernel_printf bounds)
  sley_test(${suite}.check.interpreted conformance "SLEY_DEVICE=check;SLEY_CHECK_INTERPRET=always" test_${suite})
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
  foreach(suite launch data records reductions tiles exact same_bits cpu_math reduce sort)
    sley_test(${suite}.cpu.${loops} conformance "SLEY_DEVICE=cpu;SLEY_CPU_LOOPS=${loops}" test_${suite})
  endforeach()
endforeach()
sley_test(sort_many.cpu.alone conformance "SLEY_DEVICE=cpu;OMP_NUM_THREADS=1" test_sort_many)

# Stores past the caches, which only large arrays would else get.
foreach(suite data copies)
  sley_test(${suite}.cpu.streaming conformance "SLEY_DEVICE=cpu;SLEY_CPU_STREAMING=always" test_${suite})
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
# Only an optimised kernel has loops that stream, that sum in lanes, and whose bits generated code matches.
foreach(target test_streaming test_reductions test_generated_code test_generated_shapes test_generated_chains)
  target_compile_options(${target} PRIVATE -D__OPTIMIZE__=1)
endforeach()
foreach(target test_generated_code test_generated_chains) # or their kernels have the C library's math
  target_compile_options(${target} PRIVATE -O2 -fno-sanitize=all)
endforeach()
target_compile_options(test_plain_c PRIVATE -fno-sanitize=undefined) # it has such idioms as &((T *)0)->member
if(CUDA_INCLUDE_DIR)
  target_compile_definitions(test_cuda_headers PRIVATE HAS_CUDA_HEADERS)
  target_include_directories(test_cuda_headers SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
endif()

find_library(OPENCL_LOADER libOpenCL.so.1 HINTS /usr/local/cuda/lib64)
if(SLEY_WITH_OPENCL AND SLEY_OPENCL_HEADERS AND OPENCL_LOADER)
  foreach(loader lesser_opencl opencl_as_gpu)
    add_library(${loader} MODULE opencl/${loader}.c)
    target_compile_definitions(${loader} PRIVATE _GNU_SOURCE)
    target_link_libraries(${loader} PRIVATE -Wl,--no-as-needed ${OPENCL_LOADER} ${CMAKE_DL_LIBS})
  endforeach()
  foreach(suite parallel_loops contraction)
    sley_test(${suite}.opencl.as_gpu conformance
              "SLEY_DEVICE=opencl;SLEY_OPENCL=${CMAKE_CURRENT_BINARY_DIR}/libopencl_as_gpu.so" test_${suite})
  endforeach()
  add_executable(test_lesser_device opencl/lesser_device.c)
  target_include_directories(test_lesser_device PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_lesser_device PRIVATE support sley::static)
  foreach(target lesser_opencl opencl_as_gpu test_lesser_device)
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

# NumPy has DLPack 1.x from version 2.1 on, which `make setup` puts in an environment of its own.
set(latest_python ${python})
if(EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python3)
  set(latest_python ${PROJECT_SOURCE_DIR}/.venv/bin/python3)
endif()

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
foreach(device IN LISTS devices)
  sley_test(programs.${device} programs SLEY_DEVICE=${device} sh ${scripts}/programs.sh)
  sley_test(particles.${device} programs SLEY_DEVICE=${device} sh -c
            ". '${scripts}/common.sh' && '${PROJECT_BINARY_DIR}/examples/particles'")
  set_tests_properties(particles.${device} PROPERTIES FAIL_REGULAR_EXPRESSION "sley: error: at exit;and 0 left by")
  sley_test(numpy_files.${device} programs SLEY_DEVICE=${device} ${python} ${scripts}/numpy_files.py
            ${PROJECT_BINARY_DIR})
  sley_test(stored_files.${device} programs SLEY_DEVICE=${device} sh ${scripts}/stored_files.sh)
  sley_test(locale.${device} programs SLEY_DEVICE=${device} sh ${scripts}/locale.sh)
  sley_test(profiles.${device} programs SLEY_DEVICE=${device} ${python} ${scripts}/profiles.py ${PROJECT_BINARY_DIR})
  sley_test(dlpack_numpy.${device} programs SLEY_DEVICE=${device} ${latest_python} ${scripts}/dlpack_peers.py $<TARGET_FILE:sley> numpy)
  if(NOT device STREQUAL cpu)
    sley_test(cache.${device} programs SLEY_DEVICE=${device} sh ${scripts}/cache.sh)
    sley_test(prebuilt.${device} programs SLEY_DEVICE=${device} sh ${scripts}/prebuilt.sh)
  endif()
endforeach()
foreach(peer torch cupy)
  sley_test(dlpack_${peer}.cuda programs SLEY_DEVICE=cuda ${python} ${scripts}/dlpack_peers.py $<TARGET_FILE:sley> ${peer})
endforeach()
foreach(device cpu cuda)
  sley_test(vtk_files.${device} programs SLEY_DEVICE=${device} ${latest_python} ${scripts}/vtk_files.py ${PROJECT_BINARY_DIR})
endforeach()
if(TARGET cublas)
  sley_test(cublas.cuda programs SLEY_DEVICE=cuda sh -c ". '${scripts}/common.sh' && '$<TARGET_FILE:cublas>'")
endif()
sley_test(nsight.cuda programs SLEY_DEVICE=cuda sh ${scripts}/nsight.sh)
foreach(compiler gcc clang)
  sley_test(host_compiler.${compiler} programs "" sh ${scripts}/host_compiler.sh ${compiler})
endforeach()
sley_test(system_compiler programs SLEY_DEVICE=cpu sh ${scripts}/system_compiler.sh)
foreach(script environment resources limits command exit nvrtc_search aarch64 chart)
  sley_test(${script} programs "" sh ${scripts}/${script}.sh)
endforeach()

add_subdirectory(abi)
add_subdirectory(differential)
add_subdirectory(faults)
add_subdirectory(mpi)
add_subdirectory(packages)
add_subdirectory(manual)
add_subdirectory(fuzz)
