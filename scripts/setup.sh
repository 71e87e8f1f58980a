#!/bin/sh
# Makes sure of what a task needs, and does nothing if it is all there.
#   setup.sh [build]   the wasm toolchain, cJSON's source and the npm packages
#   setup.sh test      also what `npm test` runs
#   setup.sh servers  also what examples/curl is built with
#   setup.sh clients   also what cuts the real clients off from the network
#   setup.sh lint      also the C linters
#   setup.sh ci        also what the slow checks run
#   setup.sh check     as build, but installs no package: for npm's `prepare`
set -eu
cd "$(dirname "$0")/.."
task=${1:-build}
debian=""
brew=""

# need DEBIAN_PACKAGE BREW_PACKAGE COMMAND...: notes the packages unless the command succeeds.
need() {
  debian_package=$1
  brew_package=$2
  shift 2
  "$@" >/dev/null 2>&1 && return
  debian="$debian $debian_package"
  brew="$brew $brew_package"
}

has() { command -v "$1"; }
has_chromium() { node --input-type=module -e 'import { chromiumPath } from "./tests/support/chromium-path.mjs"; chromiumPath()'; }
links() { echo 'int main(void) { return 0; }' | "$@" -x c - -o /dev/null; }

note_missing() {
  need emscripten emscripten has emcmake
  need cmake cmake has cmake
  need make make has make
  if has apt-get >/dev/null && [ ! -f build/cjson/cJSON.c ]; then
    need dpkg-dev "" has dpkg-source
  elif [ ! -f build/cjson/cJSON.c ]; then
    need git git has git
  fi
  case $task in test | ci)
    need chromium chromium has_chromium
    need redis-server redis has redis-server
    ;;
  esac
  case $task in test | servers | lint | ci)
    need "gcc libc6-dev" llvm links cc -fsanitize=address,undefined
    need pkg-config pkg-config has pkg-config
    need libcurl4-openssl-dev curl has curl-config
    need libcjson-dev cjson pkg-config --exists libcjson
    ;;
  esac
  case $task in clients | ci)
    need iproute2 "" has ip
    ;;
  esac
  case $task in lint | ci)
    need clang-format clang-format has clang-format
    need clang-tidy llvm has clang-tidy
    ;;
  esac
  case $task in ci)
    need "clang libclang-rt-dev" llvm links clang -fsanitize=address
    need llvm llvm has llvm-cov
    need firefox-esr firefox sh -c 'command -v firefox-esr || command -v firefox'
    ;;
  esac
}

explain() {
  cat >&2 <<END
llmweave: some tools are missing. Install them, then run this again.
  Debian or Ubuntu:  sudo apt-get update && sudo apt-get install -y --no-install-recommends$debian
  macOS:             brew install$brew
END
  case $debian in *emscripten*) cat >&2 <<END ;;
  Or, for Emscripten from emsdk:
    git clone https://github.com/emscripten-core/emsdk.git && emsdk/emsdk install latest &&
      emsdk/emsdk activate latest && . emsdk/emsdk_env.sh
END
  esac
  exit 1
}

install_missing() {
  sudo=""
  [ "$(id -u)" = 0 ] || sudo="sudo -n"
  if [ "$task" = check ] || ! has apt-get >/dev/null || ! $sudo true 2>/dev/null; then explain; fi
  echo "llmweave: installing with apt:$debian" >&2
  $sudo apt-get update -qq >&2 || true # One broken third-party source need not stop the rest.
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian >/dev/null || explain
}

node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
  process.exit(major * 1000 + minor < 20019 ? 1 : 0)' || {
  echo "llmweave: Node 20.19 or later is needed; this is $(node --version)." >&2
  exit 1
}

note_missing
[ -z "$debian" ] || install_missing

# Where this fails or there is no apt, CMake downloads cJSON from upstream.
if [ ! -f build/cjson/cJSON.c ] && has apt-get >/dev/null; then
  echo "llmweave: fetching cJSON's source" >&2
  sh scripts/fetch-cjson.sh "$PWD/build/cjson" >/dev/null || true
fi

if [ "$task" != check ] && ! cmp -s package-lock.json node_modules/.installed-lock; then
  echo "llmweave: installing npm packages" >&2
  npm ci --ignore-scripts --include=dev --no-audit --no-fund >&2
  cp package-lock.json node_modules/.installed-lock
fi
