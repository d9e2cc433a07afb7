cmake_minimum_required(VERSION 3.18)

file(STRINGS include/sley/version.h version_lines REGEX "^#define SLEY_VERSION_[A-Z]+ [0-9]+$")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_lines}")
list(JOIN version_numbers . version)
project(sley VERSION ${version} DESCRIPTION "GPU arrays and parallel loops for plain C" LANGUAGES C)

# It rises with each release whose binary interface, which tests/abi records, differs from the last one's.
set(SLEY_SOVERSION 1)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(SLEY_EXAMPLES "Build the examples" ${top_level})
option(SLEY_TESTS "Build the tests, which need cmocka" OFF)
option(SLEY_FUZZ "With the tests, build the fuzzers, which need clang and its sanitizers" OFF)
option(SLEY_BENCH "Build the benchmark, with GPU peers if nvcc is there" OFF)
option(SLEY_WITH_OPENCL "Build the OpenCL back end, if the Khronos headers are there" ON)
option(SLEY_WERROR "Treat warnings as errors" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wstrict-prototypes -Wmissing-prototypes
             -Wwrite-strings -Wundef -Wvla -Wformat=2 $<$<BOOL:${SLEY_WERROR}>:-Werror>)
if(WIN32)
  list(APPEND warnings -Wno-float-conversion) # which isnan and its kin draw there
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

if(WIN32 AND top_level) # a program finds the DLL beside it
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
add_subdirectory(src)
add_subdirectory(tool)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sley-mpi) # a Debian package of its own, since it depends on MPI
add_subdirectory(src/interop/mpi)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sley)
include(cmake/install.cmake)
if(top_level)
  include(cmake/package.cmake)
endif()

if(SLEY_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SLEY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SLEY_BENCH)
  add_subdirectory(bench)
endif()
