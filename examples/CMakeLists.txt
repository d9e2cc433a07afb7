# This folder also builds alone, against an installed Sley.
if(NOT TARGET sley::sley)
  cmake_minimum_required(VERSION 3.18)
  project(sley_examples C)
  find_package(sley REQUIRED OPTIONAL_COMPONENTS mpi)
endif()

# Examples are written as programs usually are, with implicit conversions.
add_compile_options(-Wno-conversion)
if(WIN32)
  add_link_options(-static) # so that they need no DLL of the compiler's
endif()

foreach(name saxpy fill resident rows vector records)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE sley::sley)
endforeach()

add_executable(heat heat/heat.c heat/preview.c)
target_link_libraries(heat PRIVATE sley::sley)

add_executable(tutorial tutorial/main.c tutorial/plain.c tutorial/soil_device.c tutorial/wrapped.c tutorial/resident.c
               tutorial/views.c)
target_include_directories(tutorial PRIVATE tutorial/model)
target_link_libraries(tutorial PRIVATE sley::sley)

foreach(name ensemble multiply conjugate_gradients poisson particles)
  add_executable(${name} ${name}/${name}.c)
  target_link_libraries(${name} PRIVATE sley::sley)
endforeach()

if(TARGET sley::mpi)
  add_executable(euler euler/euler.c euler/solver.c)
  target_compile_definitions(euler PRIVATE SLEY_EXACT)
  target_link_libraries(euler PRIVATE sley::mpi)
  set_source_files_properties(euler/solver.c PROPERTIES COMPILE_OPTIONS -g1) # tracking variables doubles its build time

  add_executable(lennard_jones lennard_jones/lennard_jones.c)
  target_link_libraries(lennard_jones PRIVATE sley::mpi)
endif()
add_subdirectory(cublas)
