# This folder also builds alone, against an installed Sley.
if(NOT TARGET sley::sley)
  cmake_minimum_required(VERSION 3.18)
  project(sley_examples C)
  find_package(sley REQUIRED)
endif()

# Examples are written as programs usually are, with implicit conversions.
add_compile_options(-Wno-conversion)

foreach(name saxpy fill resident rows vector records)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE sley::sley)
endforeach()

add_executable(heat heat/heat.c heat/picture.c)
target_link_libraries(heat PRIVATE sley::sley)

foreach(name ensemble multiply conjugate_gradients particles)
  add_executable(${name} ${name}/${name}.c)
  target_link_libraries(${name} PRIVATE sley::sley)
endforeach()
