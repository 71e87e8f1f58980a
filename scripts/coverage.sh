#!/bin/sh
# Prints the core's line coverage from the C tests, by folder. It needs Clang and LLVM.
#   coverage.sh FILE...  instead prints the lines of those source files that no test reaches
set -eu
cd "$(dirname "$0")/.."
build=$PWD/build/coverage
cores=$(getconf _NPROCESSORS_ONLN)

cmake -S . -B "$build" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DLLMW_BUILD_TESTS=ON \
  -DCMAKE_C_FLAGS="-fprofile-instr-generate -fcoverage-mapping" >/dev/null
cmake --build "$build" --parallel "$cores" >/dev/null
rm -rf "$build/profiles"
(cd "$build" && LLVM_PROFILE_FILE="$build/profiles/%p" ctest --parallel "$cores" >/dev/null) || {
  echo "A test fails; see $build/Testing/Temporary/LastTest.log." >&2
  exit 1
}
llvm-profdata merge -o "$build/profile" "$build"/profiles/*

# The shared library is made of the same objects as the tests, and has all of them.
cov() {
  command=$1
  shift
  llvm-cov "$command" "$(find "$build/core" -type f -name 'libllmweave.*' ! -name '*.a')" \
    -instr-profile="$build/profile" "$@"
}

if [ $# -gt 0 ]; then
  cov show "$@" | grep -E '^/|^ *[0-9]+\| +0\|'
  exit
fi

cov export -format=lcov -summary-only core/src | awk -F : '
  /^SF:/ { sub(/.*core\/src\//, ""); sub(/\/.*/, ""); folder = $0 }
  /^L[FH]:/ {
    lines[$1, folder] += $2
    lines[$1, "all"] += $2
    if (folder != "request" && folder != "relay") lines[$1, "reading"] += $2
    if (!seen[folder]++) order[++count] = folder
  }
  END {
    order[++count] = "reading"
    order[++count] = "all"
    for (i = 1; i <= count; i++) {
      total = lines["LF", order[i]]
      printf "%-10s %5.1f%% of %d lines\n", order[i], 100 * lines["LH", order[i]] / total, total
    }
  }'
