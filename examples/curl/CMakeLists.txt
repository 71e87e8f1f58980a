# Builds against an installed llmweave:
#   cmake -S examples/curl -B build/ask -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/ask
cmake_minimum_required(VERSION 3.18)
project(ask LANGUAGES C)

find_package(CURL REQUIRED)
find_package(llmweave 0.1 REQUIRED)

add_executable(ask ask.c)
target_link_libraries(ask PRIVATE CURL::libcurl llmweave::static)
