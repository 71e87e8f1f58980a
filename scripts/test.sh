#!/bin/sh
# Runs the C tests under sanitizers, then the Node tests against dist/.
set -eu
cd "$(dirname "$0")/.."
cores=$(getconf _NPROCESSORS_ONLN)

# c_tests FOLDER SANITIZERS TARGET TEST_PATTERN
c_tests() {
  cmake -S . -B "$1" -DCMAKE_BUILD_TYPE=Debug -DLLMW_BUILD_TESTS=ON -DLLMW_SANITIZE="$2" >/dev/null
  cmake --build "$1" --target "$3" --parallel "$cores" >/dev/null
  (cd "$1" && ctest --output-on-failure --no-tests=error --parallel "$cores" -R "$4")
}

c_tests build/native address,undefined all .
c_tests build/threads thread test_threads threads
# tests/servers, and each folder with a package.json, install more and have an npm script of their own.
for folder in tests/*; do
  [ "$folder" = tests/servers ] || [ -f "$folder/package.json" ] || find "$folder" -name '*.test.mjs'
done | sort | xargs node --test
