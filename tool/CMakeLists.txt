# The `sley` command. It uses the library's insides, so it has its own copy.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sley_command ${sources})
set_target_properties(sley_command PROPERTIES OUTPUT_NAME sley)
target_include_directories(sley_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sley_command PRIVATE sley::static)
if(WIN32)
  target_link_options(sley_command PRIVATE -static)
endif()

# `sley check` finds the headers from the command's own place: once installed, or in the build folder.
file(RELATIVE_PATH to_installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(WIN32) # where links need a privilege
  add_custom_command(TARGET sley_command POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E copy_directory
                     ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE_DIR:sley_command>/include)
else()
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR}/include SYMBOLIC)
endif()
target_compile_definitions(sley_command PRIVATE _GNU_SOURCE TO_INSTALLED_HEADERS="${to_installed}")
