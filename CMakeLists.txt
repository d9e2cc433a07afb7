cmake_minimum_required(VERSION 3.18)

file(STRINGS include/sley/version.h version_lines REGEX "^#define SLEY_VERSION_[A-Z]+ [0-9]+$")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_lines}")
list(JOIN version_numbers . version)
project(sley VERSION ${version} DESCRIPTION "GPU arrays and parallel loops for plain C" LANGUAGES C)

# A program built against one release runs with every later one, so this does not follow the version.
set(SLEY_SOVERSION 0)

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
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

# What a program needs beside -O2 for its kernels' loops to vectorise, under gcc and clang alike. Neither flag changes a
# result: the first stops math functions setting errno, and the second lets both arms of a condition be computed.
set(SLEY_KERNEL_FLAGS -fno-math-errno -fno-trapping-math)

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
