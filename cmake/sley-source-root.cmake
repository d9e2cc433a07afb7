# A SLEY_SOURCE header is embedded by the name in __FILE__, which CMake makes absolute and a prefix map makes relative.
# Sets RESULT to the definition that names the folder again. It is the one mapped in CMAKE_<LANG>_FLAGS or, for a map
# among a target's options, the top of the source. A search path would not do: under -flto the linker opens the file.
function(sley_source_root_ result)
  set(map "-f(file|macro)-prefix-map=")
  set(root "${CMAKE_SOURCE_DIR}")
  set(is_mapped "$<BOOL:$<FILTER:$<TARGET_PROPERTY:COMPILE_OPTIONS>,INCLUDE,${map}>>")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_CUDA_FLAGS}")
  foreach(flag IN LISTS flags)
    if(flag MATCHES "${map}(.+)=")
      string(FIND "${CMAKE_SOURCE_DIR}/" "${CMAKE_MATCH_2}" position)
      if(position EQUAL 0)
        set(root "${CMAKE_MATCH_2}")
        set(is_mapped 1)
      endif()
    endif()
  endforeach()
  set(${result} "$<${is_mapped}:SLEY_SOURCE_ROOT=\"${root}\">" PARENT_SCOPE)
endfunction()
