#!/bin/sh
# Runs the libFuzzer targets in tests/fuzz under ASan and UBSan. It needs Clang.
#   fuzz.sh                   each target briefly, with a fixed seed and a fresh corpus
#   fuzz.sh SECONDS [TARGET]  each target, or that one, for so long, going on from its last corpus
# LLMWEAVE_SEEDS may name more folders of seeds, which are only read. Each failing input is kept in
# build/fuzz/findings with its report, and every run starts by trying those again. Once one is
# fixed, keep a short form of it in tests/c/bodies or tests/c/requests.
set -eu
cd "$(dirname "$0")/.."
build=build/fuzz
seconds=${1:-}
formats=$(sed -n 's/^set(formats \(.*\))$/\1/p' tests/fuzz/CMakeLists.txt)
# shellcheck disable=SC2086
known=$(basename -s .c tests/fuzz/*.c | grep -vx decode && printf 'decode_%s\n' $formats)
targets=${2:-$known}

usage() {
  echo "Usage: fuzz.sh [SECONDS [$(echo "$known" | paste -s -d '|' -)]]" >&2
  exit 2
}
case $seconds in 0* | *[!0-9]*) usage ;; esac
for target in $targets; do echo "$known" | grep -qxF "$target" || usage; done

cmake -S . -B $build -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O2 \
  -DLLMW_BUILD_FUZZERS=ON -DLLMW_SANITIZE=address,undefined >/dev/null
cmake --build $build --parallel "$(getconf _NPROCESSORS_ONLN)" >/dev/null
mkdir -p $build/findings

# Each word in the core's strings, alone and as the start of a member.
{
  cat tests/fuzz/syntax.dict
  grep -rhv '^#' core/src | grep -o '"[^" ]*"' | grep -oE '[A-Za-z][A-Za-z_-]{2,40}' | sort -u |
    sed 's/.*/"&"\n"\\"&\\":"/'
} >$build/words.dict

# Each tag of the markup, and what stands between them.
{
  cat tests/fuzz/markup.dict
  grep -ohE '<[|/:A-Za-z_]+>|\[[/A-Z_]+\]' core/src/markup/syntax.c | sort -u | sed 's/.*/"&"/'
} >$build/markup.dict

# The default quarantine of freed memory is sized for large programs, and only costs time here.
export ASAN_OPTIONS="quarantine_size_mb=8:${ASAN_OPTIONS:-}"

# report INPUT LOG
report() {
  grep -av '^#[0-9]' "$2" | tail -n 80 | tee "$1.log" >&2
  echo "$target: FAILED. The input is kept in $1, and its report in $1.log." >&2
  echo "To see it again: $fuzzer $1" >&2
  status=1
}

status=0
for target in $targets; do
  fuzzer=$build/tests/fuzz/fuzz_$target
  log=$build/$target.log
  for kept in "$build/findings/$target"-*; do
    case $kept in *.log | *'*') continue ;; esac
    "$fuzzer" -timeout=20 "$kept" >"$log" 2>&1 || report "$kept" "$log"
  done

  seeds="tests/fixtures tests/c/bodies tests/c/requests ${LLMWEAVE_SEEDS:-}"
  longest=4096
  words=$build/words.dict
  case $target in
  markup)
    seeds=tests/c/markup
    longest=640 # A little more than the longest tag.
    words=$build/markup.dict
    ;;
  decode_*)
    seeds=$build/seeds/$target
    longest=8192
    rm -rf "$seeds" && mkdir -p "$seeds"
    cp "tests/c/requests/${target#decode_}"-* "$seeds"
    seeds="$seeds ${LLMWEAVE_SEEDS:-}"
    ;;
  esac
  if [ -n "$seconds" ]; then
    corpus=$build/corpus/$target
    extent="-max_total_time=$seconds"
  else
    # These flags keep timing and addresses out of it. Leaks are still looked for at exit.
    corpus=$build/brief-corpus
    extent="-runs=10000 -seed=1 -reload=0 -use_cmp=0 -detect_leaks=0"
    rm -rf $corpus
  fi
  mkdir -p "$corpus"
  # shellcheck disable=SC2086
  if "$fuzzer" $extent -max_len=$longest -timeout=20 -dict="$words" \
    -artifact_prefix="$build/findings/$target-" "$corpus" $seeds >"$log" 2>&1; then
    echo "$target: $(tail -n 1 "$log")"
    continue
  fi
  input=$(sed -n 's/.*Test unit written to //p' "$log" | tail -n 1)
  if [ -z "$input" ]; then
    # A leak that is found at exit has no one input, so all that the run made are kept.
    input=$(mktemp -d "$build/findings/$target.corpus-XXXXXX")
    cp -R "$corpus/." "$input"
  fi
  report "$input" "$log"
done
exit $status
