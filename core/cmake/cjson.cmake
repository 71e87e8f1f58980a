# Adds a private copy of cJSON, compiled from its unchanged source, to llmweave_objects.
set(LLMW_CJSON_DIR "${PROJECT_SOURCE_DIR}/build/cjson" CACHE PATH
  "A folder with cJSON.c, cJSON.h and LICENSE; cJSON is downloaded if they are not there")

set(cjson_dir "${LLMW_CJSON_DIR}")
if(NOT EXISTS "${cjson_dir}/cJSON.c")
  include(FetchContent)
  FetchContent_Declare(cjson
    GIT_REPOSITORY https://github.com/DaveGamble/cJSON.git
    GIT_TAG c859b25da02955fef659d658b8f324b5cde87be3 # v1.7.19
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(cjson)
  set(cjson_dir "${cjson_SOURCE_DIR}")
endif()

file(READ "${cjson_dir}/cJSON.h" header)
string(REGEX MATCHALL "#define CJSON_VERSION_[A-Z]+ [0-9]+" version "${header}")
list(TRANSFORM version REPLACE "^.* " "")
list(JOIN version "." version)
if(version VERSION_LESS 1.7.15 OR version VERSION_GREATER_EQUAL 2)
  message(FATAL_ERROR "llmweave needs cJSON 1.7.15 or a later 1.x, and ${cjson_dir} has cJSON "
    "${version}. Change LLMW_CJSON_DIR, or empty that folder to have one downloaded.")
endif()

# Its functions get our prefix. So a program can link its own cJSON too, and neither copy sees the
# other's hooks.
string(REGEX MATCHALL "\nCJSON_PUBLIC\\([^)]*\\) *cJSON_[A-Za-z]+" prefixes "${header}")
list(TRANSFORM prefixes REPLACE "^.*(cJSON_[A-Za-z]+)$" "\\1=llmw_\\1")
set_property(SOURCE "${cjson_dir}/cJSON.c" src/json/tree.c APPEND PROPERTY COMPILE_DEFINITIONS ${prefixes})
set_property(SOURCE "${cjson_dir}/cJSON.c" APPEND PROPERTY COMPILE_OPTIONS -w)

target_sources(llmweave_objects PRIVATE "${cjson_dir}/cJSON.c")
target_include_directories(llmweave_objects SYSTEM PRIVATE "${cjson_dir}")
configure_file("${cjson_dir}/LICENSE" "${PROJECT_BINARY_DIR}/LICENSE-cJSON" COPYONLY)
