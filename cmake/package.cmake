# `make package`: a tarball of all that is installed and, where dpkg's tools are, a Debian package for each component.
set(CPACK_PACKAGE_VENDOR Sley)
set(CPACK_PACKAGE_CONTACT Sley)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(CPACK_PACKAGE_FILE_NAME sley-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR TGZ)
find_program(SLEY_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(SLEY_DPKG_SHLIBDEPS)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(SLEY_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=") # with the same soname
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/src) # where libsley-mpi finds libsley

set(CPACK_DEBIAN_SLEY_PACKAGE_NAME sley)
set(CPACK_DEBIAN_SLEY_DESCRIPTION "The libraries, the headers and the sley command. A kernel is written once, in C,
and runs on the CPU, on an NVIDIA GPU or on an OpenCL device.")
set(CPACK_DEBIAN_SLEY_PACKAGE_DEPENDS "libc6-dev | libc-dev")
set(CPACK_DEBIAN_SLEY_PACKAGE_RECOMMENDS
    "gcc | clang, pkg-config, libpng16-16 | libpng16-16t64, libzip5 | libzip4t64 | libzip4")
set(CPACK_DEBIAN_SLEY_PACKAGE_SUGGESTS "libopencl1, opencl-icd") # opened at run time, as NVIDIA's libraries are

set(CPACK_DEBIAN_SLEY-MPI_PACKAGE_NAME sley-mpi)
set(CPACK_DEBIAN_SLEY-MPI_DESCRIPTION "Halo exchange, reductions and files for arrays that MPI ranks share.")
set(CPACK_DEBIAN_SLEY-MPI_PACKAGE_DEPENDS "sley (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_SLEY-MPI_PACKAGE_RECOMMENDS mpi-default-dev)

include(CPack)
