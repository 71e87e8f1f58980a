file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(test_support PUBLIC llmweave_objects)
if(NOT LLMW_BUILD_TESTS)
  return()
endif()

file(GLOB requests CONFIGURE_DEPENDS requests/*)
file(GLOB bodies CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.sse" bodies/*)
foreach(extension sse json ndjson jsonl bin html)
  file(GLOB fixtures CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/fixtures/*/*.${extension}")
  list(APPEND bodies ${fixtures})
endforeach()
list(FILTER bodies EXCLUDE REGEX "\\.expected\\.json$")

# add_c_test(NAME [ARGUMENT...]) runs NAME.c.
function(add_c_test name)
  add_executable(test_${name} ${name}.c)
  target_link_libraries(test_${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test_${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300) # So that an endless loop fails.
endfunction()

add_c_test(contract)
add_c_test(errors)
add_c_test(limits)
add_c_test(live_json)
add_c_test(replay)

file(GLOB markup CONFIGURE_DEPENDS markup/*)
add_c_test(markup ${markup})
add_c_test(requests)
add_c_test(runs)
add_c_test(templates)

# Each word in the dialects' strings, since those are what a dialect could act on.
file(GLOB_RECURSE dialect_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/core/src/dialects/*.c")
set(words "${CMAKE_CURRENT_BINARY_DIR}/words.txt")
add_custom_command(OUTPUT "${words}" DEPENDS ${dialect_sources} VERBATIM
  COMMAND grep -ho "\"[^\"]*\"" ${dialect_sources} | tr -s "\"|*\\\\" "\\n" | sort -u > "${words}")
add_custom_target(dialect_words ALL DEPENDS "${words}")
add_c_test(agreement "${words}" ${bodies})
add_c_test(encoders ${bodies} ${requests})

find_package(Threads REQUIRED)
add_c_test(threads ${bodies})
target_link_libraries(test_threads PRIVATE Threads::Threads)

include(CheckLinkerFlag)
check_linker_flag(C -Wl,--wrap=llmw_probe linker_can_wrap)
if(linker_can_wrap)
  add_c_test(allocation ${bodies} ${requests})
  target_link_options(test_allocation PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=malloc)
else()
  message(WARNING "This linker has no --wrap, so failed allocations are not tested.")
endif()
