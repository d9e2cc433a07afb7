# Defines sley::sley, the shared library, and sley::static.
include("${CMAKE_CURRENT_LIST_DIR}/sley-targets.cmake")
