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
# tests/adk, tests/runtimes and tests/servers need packages of their own, so .ci/run calls them apart.
find tests \( -path tests/adk -o -path tests/runtimes -o -path tests/servers \) -prune -o -name '*.test.mjs' -print | sort | xargs node --test
