# Builds against an installed llmweave, libcurl and cJSON (libcurl4-openssl-dev, libcjson-dev):
#   cmake -S examples/curl -B build/ask -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/ask
cmake_minimum_required(VERSION 3.18)
project(ask LANGUAGES C)

find_package(CURL REQUIRED)
find_package(llmweave 0.2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

add_executable(ask ask.c)
target_link_libraries(ask PRIVATE CURL::libcurl PkgConfig::CJSON llmweave::static)
