# What only Windows needs testing for. `make windows` runs these and the CPU's conformance suites under Wine.

foreach(dll libgomp-1.dll libgcc_s_seh-1.dll libwinpthread-1.dll)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${dll} OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS "${path}")
    file(COPY ${path} DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} FOLLOW_SYMLINK_CHAIN)
  endif()
endforeach()

set(compiler "")
if(CMAKE_CROSSCOMPILING)
  add_executable(wine_cc cc.c)
  target_compile_definitions(wine_cc PRIVATE CROSS_COMPILER="${CMAKE_C_COMPILER}")
  target_link_options(wine_cc PRIVATE -municode)
  set(compiler SLEY_CC=Z:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/wine_cc.exe)
endif()

add_executable(test_windows_files files.c)
target_link_libraries(test_windows_files PRIVATE support sley::sley)
sley_test(windows_files.cpu windows SLEY_DEVICE=cpu test_windows_files)

add_executable(test_windows_system system.c)
target_include_directories(test_windows_system PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_windows_system PRIVATE support sley::static)
sley_test(windows_system.cpu windows SLEY_DEVICE=cpu test_windows_system)

# The compiler's view of Windows' C, in generated code and in the checking device's interpreter.
foreach(suite data_model cpu_math)
  sley_test(${suite}.cpu.generated windows "SLEY_DEVICE=cpu;SLEY_CPU_CODE=generated;${compiler}" test_${suite})
endforeach()
foreach(suite data_model plain_c c_library host_macros kernel_printf)
  sley_test(${suite}.check.interpreted windows "SLEY_DEVICE=check;SLEY_CHECK_INTERPRET=always" test_${suite})
endforeach()

# run.sh builds each kernel with one loop, to save time. These keep all theirs.
foreach(target test_cpu_math test_reductions test_same_bits test_data_model saxpy heat)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -O2 -D__OPTIMIZE__=1)
  endif()
endforeach()

if(SLEY_EXAMPLES AND CMAKE_CROSSCOMPILING)
  sley_test(windows_programs.cpu windows "SLEY_DEVICE=cpu;${compiler}" sh ${CMAKE_CURRENT_SOURCE_DIR}/programs.sh)
endif()
