# Provides cJSON's source, for json/tree.c to include, in ${cjson_dir}.
set(LLMW_CJSON_DIR "${PROJECT_SOURCE_DIR}/build/cjson" CACHE PATH
  "A folder with cJSON.c, cJSON.h and LICENSE; cJSON is downloaded if they are not there")

set(cjson_source "${LLMW_CJSON_DIR}")
if(NOT EXISTS "${cjson_source}/cJSON.c")
  include(FetchContent)
  FetchContent_Declare(cjson
    GIT_REPOSITORY https://github.com/DaveGamble/cJSON.git
    GIT_TAG c859b25da02955fef659d658b8f324b5cde87be3 # v1.7.19
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(cjson)
  set(cjson_source "${cjson_SOURCE_DIR}")
endif()

file(READ "${cjson_source}/cJSON.h" header)

# json/tree.c calls private functions, which any release may change. To add a version, run the tests.
set(tried_versions 1.7.15 1.7.18 1.7.19)
string(REGEX MATCHALL "#define CJSON_VERSION_[A-Z]+ [0-9]+" version "${header}")
list(TRANSFORM version REPLACE "^.* " "")
list(JOIN version "." version)
if(NOT version IN_LIST tried_versions)
  list(JOIN tried_versions ", " tried_versions)
  message(FATAL_ERROR "cJSON ${version} in ${cjson_source} has not been tried with llmweave. "
    "Point LLMW_CJSON_DIR at one of ${tried_versions}, or empty that folder to have one downloaded.")
endif()

# Its functions become static, so that no cJSON name is exported or can clash with a program's own.
set(cjson_dir "${PROJECT_BINARY_DIR}/cjson")
string(REPLACE "#define CJSON_PUBLIC(type) type" "#define CJSON_PUBLIC(type) static type"
  header "${header}")
file(WRITE "${cjson_dir}/cJSON.h.new" "${header}")
configure_file("${cjson_dir}/cJSON.h.new" "${cjson_dir}/cJSON.h" COPYONLY)
configure_file("${cjson_source}/cJSON.c" "${cjson_dir}/cJSON.c" COPYONLY)
configure_file("${cjson_source}/LICENSE" "${cjson_dir}/LICENSE" COPYONLY)
