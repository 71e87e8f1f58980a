include(cmake/cjson.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(llmweave_objects OBJECT ${sources})
target_include_directories(llmweave_objects PUBLIC include src)
target_include_directories(llmweave_objects SYSTEM PRIVATE "${cjson_dir}")

if(NOT EMSCRIPTEN)
  include(cmake/libraries.cmake)
endif()
