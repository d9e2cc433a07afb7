file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/interop/mpi/[^/]*$") # a library of its own
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/base/os/linux/[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/base/os/windows/[^/]*$")
endif()

# Only the headers: the loader is opened at run time.
find_path(SLEY_OPENCL_HEADERS CL/cl.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATHS /usr PATH_SUFFIXES include
          DOC "The folder that holds CL/cl.h" CMAKE_FIND_ROOT_PATH_BOTH)
if(SLEY_WITH_OPENCL AND SLEY_OPENCL_HEADERS)
  list(FILTER sources EXCLUDE REGEX "/opencl/absent[.]c$")
  set(opencl_headers ${SLEY_OPENCL_HEADERS})
  if(CMAKE_CROSSCOMPILING) # they suit any system, unlike the headers beside them
    set(opencl_headers ${CMAKE_CURRENT_BINARY_DIR}/khronos)
    file(COPY ${SLEY_OPENCL_HEADERS}/CL DESTINATION ${opencl_headers})
  endif()
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-idirafter;${opencl_headers}")

  # VkFFT is a header, which an optimiser takes minutes over. It only writes kernels, so it has no need of one.
  find_path(SLEY_VKFFT_HEADER vkFFT.h PATH_SUFFIXES VkFFT vkFFT DOC "The folder that holds vkFFT.h")
  if(SLEY_VKFFT_HEADER)
    set_property(SOURCE backend/opencl/vkfft.c APPEND PROPERTY COMPILE_OPTIONS -DSLY_HAS_VKFFT -O0 -g0
                 -U_FORTIFY_SOURCE -fno-lto -fno-sanitize=all -idirafter${SLEY_VKFFT_HEADER})
  else()
    message(STATUS "Sley is built without VkFFT, which Fourier transforms on OpenCL need")
  endif()
else()
  message(STATUS "Sley is built without OpenCL, which needs the Khronos headers")
  list(FILTER sources EXCLUDE REGEX "/opencl/[a-z]*[.]c$")
  list(APPEND sources backend/opencl/absent.c)
endif()

file(GLOB_RECURSE device_code CONFIGURE_DEPENDS compile/device/* backend/cuda/device/* backend/gpu/device/*
     algorithm/*.h algorithm/*.cuh)
list(FILTER device_code INCLUDE REGEX "/(compile|cuda|gpu|algorithm|algorithm/[a-z_]+)/device/")
set(shared_headers vectors.h random.h cell_grid.h detail/vector_functions.h detail/exp_log.h detail/power.h
                   detail/sin_cos.h detail/unaligned_moves.h)
list(TRANSFORM shared_headers PREPEND ${PROJECT_SOURCE_DIR}/include/sley/)
list(APPEND shared_headers ${CMAKE_CURRENT_SOURCE_DIR}/backend/cpu/trigonometry.h)
foreach(input IN LISTS device_code shared_headers)
  get_filename_component(name ${input} NAME)
  string(MAKE_C_IDENTIFIER sly_${name} name)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${input} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${name}.c -DNAME=${name} -P ${script})
  list(APPEND sources ${name}.c)
endforeach()

add_library(sley_objects OBJECT ${sources})
set_target_properties(sley_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(NOT WIN32)
  set_target_properties(sley_objects PROPERTIES C_VISIBILITY_PRESET hidden)
endif()
target_include_directories(sley_objects PRIVATE . ../include)
target_compile_definitions(sley_objects PRIVATE _GNU_SOURCE)
if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O") # a parent project may have chosen no build type
  target_compile_options(sley_objects PRIVATE $<$<CONFIG:>:-O2>)
endif()

# The algorithms' results don't depend on the flags of whoever builds Sley.
target_compile_options(sley_objects PRIVATE -fno-fast-math -ffp-contract=off)
target_compile_options(sley_objects PRIVATE -fopenmp-simd) # which needs no runtime
# The loops over lanes must vectorise whole, so they have no traps and are not unrolled first.
set_property(SOURCE backend/cpu/vector_math.c backend/cpu/vector_math_256.c backend/cpu/vector_math_512.c
             APPEND PROPERTY COMPILE_OPTIONS -fno-lto -fno-plt -fno-trapping-math -fno-unroll-loops)
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" SLEY_IS_FOR_X86_64)
if(SLEY_IS_FOR_X86_64)
  set_property(SOURCE backend/cpu/vector_math_256.c APPEND PROPERTY COMPILE_OPTIONS -mavx)
  set_property(SOURCE backend/cpu/vector_math_512.c APPEND PROPERTY COMPILE_OPTIONS -mavx512f)
endif()

# gcc clears and copies structs with string instructions, whose slow start would be a quarter of a short call's time.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mstringop-strategy=libcall SLEY_HAS_STRINGOP_STRATEGY)
if(SLEY_HAS_STRINGOP_STRATEGY)
  target_compile_options(sley_objects PRIVATE -mstringop-strategy=libcall)
endif()

set(system_libraries pthread ${CMAKE_DL_LIBS})
if(WIN32)
  list(APPEND system_libraries advapi32 synchronization)
endif()
list(TRANSFORM system_libraries PREPEND -l)
set(SLEY_SYSTEM_LIBRARIES ${system_libraries} PARENT_SCOPE)

add_library(sley SHARED $<TARGET_OBJECTS:sley_objects>)
target_link_libraries(sley PRIVATE ${system_libraries})
if(WIN32)
  # The DLL has the soname's number, exports only the public names, and needs no DLL of the compiler's.
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: sley_*; local: *; };")
  target_link_options(sley PRIVATE -static LINKER:--export-all-symbols LINKER:--version-script=${exports})
  set_target_properties(sley PROPERTIES RUNTIME_OUTPUT_NAME sley-${SLEY_SOVERSION})
else()
  # Devices stay open for the life of the process, so the library stays loaded.
  target_link_options(sley PRIVATE LINKER:-z,nodelete)
endif()
set_target_properties(sley PROPERTIES VERSION ${SLEY_SOVERSION}.${PROJECT_VERSION} SOVERSION ${SLEY_SOVERSION})

add_library(sley_static STATIC $<TARGET_OBJECTS:sley_objects>)
target_link_libraries(sley_static PRIVATE ${system_libraries})
set_target_properties(sley_static PROPERTIES OUTPUT_NAME sley EXPORT_NAME static)

if(SLEY_COVERAGE) # for `make coverage`
  target_compile_options(sley_objects PRIVATE --coverage)
  target_link_options(sley PRIVATE --coverage)
  target_link_options(sley_static INTERFACE --coverage)
endif()

# What programs get. A language's standard is asked for only in folders that have the language.
set(standards $<$<BOOL:$<C_COMPILER_ID>>:c_std_11> $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>
              $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>)

include(${PROJECT_SOURCE_DIR}/cmake/sley-source-root.cmake)
sley_source_root_(source_root)
target_compile_definitions(sley_objects PRIVATE "${source_root}") # the library has kernels too
foreach(library sley sley_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(${library} INTERFACE ${standards})
  target_compile_definitions(${library} INTERFACE "$<BUILD_INTERFACE:${source_root}>")
  target_link_libraries(${library} PUBLIC m)
endforeach()
add_library(sley::sley ALIAS sley)
add_library(sley::static ALIAS sley_static)
