# Each module links the whole core and keeps what its exports reach, so that a page which only reads
# carries no encoder. All is built for size, but for the files that the reader and the
# writer spend their time in.
set(wasm_options -Oz -flto -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)
set(hot_sources aggregate/deltas.c aggregate/queue.c base/buffer.c base/text.c base/utf8.c
  framing/text.c json/document.c json/extent.c json/pattern.c json/scalar.c json/shape.c
  json/value.c json/write.c reader/replay.c)
list(TRANSFORM hot_sources PREPEND "${PROJECT_SOURCE_DIR}/core/src/")
set_source_files_properties(${hot_sources} PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,client>>:-Os;-finline-functions;-fno-unroll-loops>")

# The same optimised code, so that a profile of it is true, with names and a map to the C lines.
option(LLMW_WASM_DEBUG "Keep function names and write source maps" OFF)
if(LLMW_WASM_DEBUG)
  list(APPEND wasm_options -gsource-map)
endif()

# Builds in seconds after an edit, but is neither small nor fast.
option(LLMW_WASM_QUICK "Leave out link-time optimisation and Binaryen" OFF)
if(LLMW_WASM_QUICK)
  list(REMOVE_ITEM wasm_options -Oz -flto)
  list(APPEND wasm_options -O1 -g2)
endif()

get_target_property(cold_sources llmweave_objects SOURCES)
list(REMOVE_ITEM cold_sources ${hot_sources})
set_target_properties(llmweave_objects PROPERTIES SOURCES "${cold_sources}")
target_compile_options(llmweave_objects PUBLIC ${wasm_options})
# An instance has one thread, and wasm-ld refuses thread-local storage without atomics.
target_compile_definitions(llmweave_objects PRIVATE _Thread_local=)

function(add_wasm_module name)
  add_executable(${name} exchange.c ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_compile_options(${name} PRIVATE ${wasm_options})
  target_include_directories(${name} PRIVATE . ../core/include ../core/src)
  # The stack comes first in memory, so that an overflow traps instead of writing over data. It holds
  # every recursion at the deepest input (tests/wasm/stack.test.mjs).
  target_link_options(${name} PRIVATE ${wasm_options} --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0
    -sSUPPORT_ERRNO=0 -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sMALLOC=emmalloc
    -sTOTAL_STACK=524288 -sGLOBAL_BASE=524288 -Wl,--stack-first -Wl,-u,malloc)
endfunction()

set(core ${hot_sources} $<TARGET_OBJECTS:llmweave_objects>)
add_wasm_module(reader reader.c records.c live_values.c ${core})
file(GLOB writer_sources CONFIGURE_DEPENDS writer/*.c)
add_wasm_module(writer ${writer_sources} ${core})

# The client is the reader without the files that only providers need; client.c stands in for them.
set(provider_files formats/table.c formats/gemini/ markup/ framing/aws.c
  reader/detection.c reader/replay.c reader/shapes.c
  aggregate/answers.c aggregate/declared_tools.c aggregate/finish_reasons.c aggregate/free_text.c
  aggregate/growing_blocks.c aggregate/provider_usage.c
  errors/provider_codes.c errors/provider_prose.c errors/rate_limits.c)
list(JOIN provider_files "|" provider_files)
add_wasm_module(client client.c reader.c records.c live_values.c
  "$<FILTER:${core},EXCLUDE,src/(${provider_files})>")
