# Each NAME.c here is the target fuzz_NAME, but decode.c is fuzz_decode_FORMAT for each format.
# scripts/fuzz.sh builds and runs them.
set(formats llmweave openai-chat openai-responses anthropic gemini ai-sdk-ui ag-ui)

function(add_fuzzer name source)
  add_executable(fuzz_${name} "${source}")
  if(NOT name STREQUAL markup) # Its input is plain text, and the mutator's is JSON.
    target_sources(fuzz_${name} PRIVATE support/mutator.c)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE test_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/decode\\.c$")
foreach(source ${sources})
  get_filename_component(name "${source}" NAME_WE)
  add_fuzzer(${name} "${source}")
endforeach()

foreach(format ${formats})
  add_fuzzer(decode_${format} decode.c)
  target_compile_definitions(fuzz_decode_${format} PRIVATE FORMAT="${format}")
endforeach()
