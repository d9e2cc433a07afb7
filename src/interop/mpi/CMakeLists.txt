# libsley-mpi, with its install rules.
option(SLEY_WITH_MPI "Build libsley-mpi, if MPI is there" ON)
if(SLEY_WITH_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT SLEY_WITH_MPI OR NOT MPI_C_FOUND)
  message(STATUS "Sley is built without libsley-mpi, which needs SLEY_WITH_MPI and an MPI for C")
  return()
endif()

sley_source_root_(source_root)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sley_mpi_objects OBJECT ${sources})
set_target_properties(sley_mpi_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(sley_mpi_objects PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sley_mpi_objects PRIVATE _GNU_SOURCE "${source_root}")
target_link_libraries(sley_mpi_objects PRIVATE MPI::MPI_C)

add_library(sley_mpi SHARED $<TARGET_OBJECTS:sley_mpi_objects>)
target_link_libraries(sley_mpi PUBLIC sley::sley MPI::MPI_C)
set_target_properties(sley_mpi PROPERTIES OUTPUT_NAME sley-mpi EXPORT_NAME mpi INSTALL_RPATH $ORIGIN
                      VERSION ${SLEY_SOVERSION}.${PROJECT_VERSION} SOVERSION ${SLEY_SOVERSION})
add_library(sley::mpi ALIAS sley_mpi)

add_library(sley_mpi_static STATIC $<TARGET_OBJECTS:sley_mpi_objects>)
target_link_libraries(sley_mpi_static PUBLIC sley::static MPI::MPI_C)
set_target_properties(sley_mpi_static PROPERTIES OUTPUT_NAME sley-mpi EXPORT_NAME mpi_static)
add_library(sley::mpi_static ALIAS sley_mpi_static)

install(TARGETS sley_mpi sley_mpi_static EXPORT sley-mpi)
install(EXPORT sley-mpi NAMESPACE sley:: FILE sley-mpi-targets.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sley)

# The library works only with the MPI that it was built for, so the flags are that one's.
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE pc_mpi_flags)
list(JOIN pc_mpi_flags " " pc_mpi_flags)
list(JOIN MPI_C_LIBRARIES " " pc_mpi_libraries)
configure_file(sley-mpi.pc.in sley-mpi.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sley-mpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
