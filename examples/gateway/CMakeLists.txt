# Builds against an installed llmweave and libcurl (libcurl4-openssl-dev):
#   cmake -S examples/gateway -B build/gateway -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build/gateway
cmake_minimum_required(VERSION 3.18)
project(gateway LANGUAGES C)

find_package(CURL REQUIRED)
find_package(llmweave 0.2 REQUIRED)

add_executable(gateway gateway.c)
target_link_libraries(gateway PRIVATE CURL::libcurl llmweave::static)
