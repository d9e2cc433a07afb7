# Generated programs, as the host compiler builds them and on each device. `make differential` runs many more.
add_executable(generate basics.c expressions.c generate.c places.c statements.c types.c)

# Only the linter uses these two.
add_custom_command(OUTPUT programs.h COMMAND generate 1 1 > programs.h DEPENDS generate)
add_library(compare OBJECT EXCLUDE_FROM_ALL compare.c sections.c programs.h)
add_custom_target(generated_programs DEPENDS programs.h)
target_include_directories(compare PRIVATE .)
target_include_directories(compare SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(compare PRIVATE sley::sley)

foreach(device check opencl cuda)
  sley_test(differential.${device} programs SLEY_DEVICE=${device} sh ${CMAKE_CURRENT_SOURCE_DIR}/quick.sh)
endforeach()
sley_test(differential.cpu programs SLEY_DEVICE=cpu sh ${CMAKE_CURRENT_SOURCE_DIR}/quick_widths.sh)
