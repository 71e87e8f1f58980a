file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(llmweave_objects OBJECT ${sources})
target_include_directories(llmweave_objects PUBLIC include src)
include(cmake/cjson.cmake)

# A format sees the aggregator only through its events; see aggregate/model.h.
file(GLOB_RECURSE dialect_sources CONFIGURE_DEPENDS src/formats/*.c)
set_source_files_properties(${dialect_sources} PROPERTIES COMPILE_DEFINITIONS LLMW_DIALECT_SOURCE)

if(NOT EMSCRIPTEN)
  include(cmake/libraries.cmake)
endif()
