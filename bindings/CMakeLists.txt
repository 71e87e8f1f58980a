# Each module links the whole core and keeps what its exports reach, so that a page which only reads
# carries no encoder. All is built for size, but for the files that the reader and the
# writer spend their time in.
set(wasm_options -Oz -flto -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)
set(hot_sources aggregate/deltas.c aggregate/queue.c base/buffer.c base/text.c base/utf8.c
  json/document.c json/extent.c json/pattern.c json/scalar.c json/value.c reader/replay.c)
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

# The client is the reader with the relay's dialect alone.
set(dialect_table "${PROJECT_SOURCE_DIR}/core/src/formats/table.c")
set_source_files_properties(${dialect_table} PROPERTIES
  COMPILE_DEFINITIONS "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,client>:LLMW_RELAY_ONLY>")

get_target_property(cold_sources llmweave_objects SOURCES)
list(REMOVE_ITEM cold_sources ${hot_sources} ${dialect_table})
set_target_properties(llmweave_objects PROPERTIES SOURCES "${cold_sources}")
target_compile_options(llmweave_objects PUBLIC ${wasm_options})
# An instance has one thread, and wasm-ld refuses thread-local storage without atomics.
target_compile_definitions(llmweave_objects PRIVATE _Thread_local=)

function(add_wasm_module name)
  add_executable(${name} exchange.c ${ARGN} ${hot_sources} ${dialect_table})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE llmweave_objects)
  target_include_directories(${name} PRIVATE .)
  # The stack comes first in memory, so that an overflow traps instead of writing over data. It holds
  # every recursion at the deepest input (tests/wasm/stack.test.mjs).
  target_link_options(${name} PRIVATE ${wasm_options} --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0
    -sSUPPORT_ERRNO=0 -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sMALLOC=emmalloc
    -sTOTAL_STACK=524288 -sGLOBAL_BASE=524288 -Wl,--stack-first -Wl,-u,malloc)
endfunction()

add_wasm_module(reader reader.c records.c live_values.c)
add_wasm_module(client reader.c records.c live_values.c)
file(GLOB writer_sources CONFIGURE_DEPENDS writer/*.c)
add_wasm_module(writer ${writer_sources})
