cmake_minimum_required(VERSION 3.18)
project(program C)
find_package(sley REQUIRED COMPONENTS mpi)

foreach(library mpi mpi_static)
  add_executable(${library} main.c)
  target_link_libraries(${library} PRIVATE sley::${library})
endforeach()
