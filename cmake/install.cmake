# The libraries, the command, the headers, the CMake package and sley.pc. An installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sley)
install(TARGETS sley sley_static EXPORT sley)
install(TARGETS sley_command)
install(DIRECTORY include/sley TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(top_level) # the headers refer to the manual, and that to the examples
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC PATTERN reference EXCLUDE PATTERN build EXCLUDE)
endif()
install(EXPORT sley NAMESPACE sley:: FILE sley-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(sley-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/sley-config.cmake cmake/sley-source-root.cmake ${PROJECT_BINARY_DIR}/sley-config-version.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN SLEY_SYSTEM_LIBRARIES " " pc_private_libraries)
configure_file(cmake/sley.pc.in sley.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sley.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
