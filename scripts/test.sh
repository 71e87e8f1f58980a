#!/bin/sh
# Runs the C tests under ASan and UBSan, then the Node tests against dist/.
set -eu
cd "$(dirname "$0")/.."
cmake -S . -B build/native -DCMAKE_BUILD_TYPE=Debug -DLLMW_BUILD_TESTS=ON \
  -DLLMW_SANITIZE=address,undefined >/dev/null
cmake --build build/native --parallel "$(getconf _NPROCESSORS_ONLN)" >/dev/null
(cd build/native && ctest --output-on-failure)
# tests/runtimes is slow and has packages of its own, so .ci/run calls it apart.
find tests -path tests/runtimes -prune -o -name '*.test.mjs' -print | sort | xargs node --test
