#!/bin/sh
# Checks all code, tests too, and the types of the source. With --fix it only formats.
# The examples are checked against dist/, so build first.
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/node_modules/.bin:$PATH
c_files() { find core bindings tests examples -name node_modules -prune -o -name "$1" -print; }

if [ "${1:-}" = --fix ]; then
  c_files '*.[ch]' | xargs clang-format -i
  exec biome check --write
fi

c_files '*.[ch]' | xargs clang-format --dry-run --Werror
biome ci --error-on-warnings
tsc --noEmit
tsc -p tsconfig.tools.json
tsc -p examples/chat
c_files '*.c' | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I FILE clang-tidy --quiet FILE -- -std=c11 \
  -Icore/include -Icore/src -Ibindings -isystem build/cjson -isystem build/wasm/_deps/cjson-src -Wno-unknown-attributes
