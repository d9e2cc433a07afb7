# libFuzzer targets for the parsers. Each is a short seeded test, and a part of the target `fuzz`, which takes its time.
add_library(fuzz_flags INTERFACE)
target_include_directories(fuzz_flags INTERFACE .. ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fuzz_flags INTERFACE _GNU_SOURCE
                           CORPUS_H="${PROJECT_SOURCE_DIR}/tests/conformance/corpus/corpus.h")
target_link_libraries(fuzz_flags INTERFACE sley::static)

if(NOT SLEY_FUZZ) # never built, but it tells the linter how they would be
  file(GLOB sources *.c)
  add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fuzzers PRIVATE fuzz_flags)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES Clang OR NOT CMAKE_C_FLAGS MATCHES "-fsanitize=")
  message(FATAL_ERROR "SLEY_FUZZ needs clang, and -fsanitize=address,undefined in CMAKE_C_FLAGS, as `make fuzz` has")
endif()
set(SLEY_FUZZ_SECONDS 600 CACHE STRING "How long the target `fuzz` runs each fuzzer")
add_custom_target(fuzz)

# Only the parsers count their branches, so that other tests of this build lose no speed. Tracing comparisons would
# halve the fuzzers' speed, and the parsers compare by strcmp and memcmp, which libFuzzer sees anyway.
set(coverage -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
set(parsers compile/*.c interop/npy/*.c interop/npz/*.c interop/vtk/series.c runtime/device/device.c base/file.c)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${parsers})
set_property(SOURCE ${parsers} TARGET_DIRECTORY sley_objects APPEND PROPERTY COMPILE_OPTIONS ${coverage})

# sley_fuzzer(NAME RUNS OPTIONS...). A finding goes to this folder of the build, and `fuzz_NAME FILE` repeats it.
# libFuzzer would exit with 77 then, which is a skip.
function(sley_fuzzer name runs)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_flags -fsanitize=fuzzer)

  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds , seeds)
  set(command fuzz_${name} -seed_inputs=${seeds}${more_seeds} -artifact_prefix=${name}- -timeout=20 -error_exitcode=1
              ${ARGN})
  sley_test(fuzz.${name} fuzz "" ${command} -seed=1 -runs=${runs} -verbosity=0)
  add_custom_target(run_fuzz_${name} VERBATIM USES_TERMINAL
                    COMMAND ${CMAKE_COMMAND} -E make_directory corpus/${name}
                    COMMAND ${command} -max_total_time=${SLEY_FUZZ_SECONDS} -print_final_stats=1 corpus/${name})
  add_dependencies(fuzz run_fuzz_${name})
endfunction()

sley_fuzzer(npy 20000 -max_len=1024)
sley_fuzzer(npz 10000 -max_len=2048)
sley_fuzzer(series 20000 -max_len=1024)
sley_fuzzer(cache 50000 -max_len=256)
sley_fuzzer(device 200000 -max_len=2048)

file(GLOB headers ../conformance/*_kernels.h ../conformance/corpus/*.h ../check/*.h ${PROJECT_SOURCE_DIR}/examples/*/*.h)
list(JOIN headers , headers)
set(more_seeds ,${headers})
sley_fuzzer(compiler 100 -max_len=16384 -dict=${CMAKE_CURRENT_SOURCE_DIR}/compiler.dict)
target_sources(fuzz_compiler PRIVATE mutate_c.c)
target_link_options(fuzz_compiler PRIVATE LINKER:--wrap=sly_preprocess_prelude)
