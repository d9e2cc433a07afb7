# A user's project. With REPOSITORY it fetches Sley, and else it finds the package.
cmake_minimum_required(VERSION 3.18)
project(program C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(sley GIT_REPOSITORY "${REPOSITORY}" GIT_TAG tested)
  FetchContent_MakeAvailable(sley)
else()
  find_package(sley 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_library(triple SHARED triple.c)
set_target_properties(triple PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(triple PUBLIC sley::sley)
add_executable(shared main.c)
target_link_libraries(shared PRIVATE triple)

add_executable(static main.c triple.c)
target_compile_options(static PRIVATE "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=." -flto)
target_link_libraries(static PRIVATE sley::static -flto)
