# Builds the native libraries or, under emcmake, the wasm modules, from the same core.
cmake_minimum_required(VERSION 3.18)
project(llmweave VERSION 0.2.0 LANGUAGES C
  DESCRIPTION "Reads, writes and translates the requests and responses of LLM APIs")

option(LLMW_BUILD_TESTS "Build the C tests" OFF)
option(LLMW_BUILD_FUZZERS "Build the libFuzzer targets, which need Clang" OFF)
set(LLMW_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT EMSCRIPTEN)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
# The model's const is what keeps replay right (core/src/aggregate/model.h).
add_compile_options(-Werror=incompatible-pointer-types
  $<$<C_COMPILER_ID:GNU>:-Werror=discarded-qualifiers>)
# GCC cannot see that a SIMD loop never runs on a short literal.
add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-array-bounds>)
if(LLMW_SANITIZE)
  add_compile_options(-fsanitize=${LLMW_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${LLMW_SANITIZE})
endif()

if(LLMW_BUILD_FUZZERS)
  # Tracing byte comparisons costs more than it finds: the dictionary has every word of the core.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()

add_subdirectory(core)
if(EMSCRIPTEN)
  add_subdirectory(bindings)
  return()
endif()

if(LLMW_BUILD_TESTS OR LLMW_BUILD_FUZZERS)
  enable_testing()
  add_subdirectory(tests/c)
endif()
if(LLMW_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_executable(bench_native EXCLUDE_FROM_ALL tests/bench/native.c)
  target_link_libraries(bench_native PRIVATE llmweave::static)
endif()
