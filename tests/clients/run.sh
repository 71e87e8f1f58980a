#!/bin/sh
# Runs the clients' tests in a network namespace that has only loopback. Arguments go to `node --test`.
set -eu
cd "$(dirname "$0")/../.."
if ! unshare -rn ip link set lo up; then
  echo "llmweave: these tests need Linux, with user namespaces, unshare and ip (Debian: iproute2)." >&2
  exit 1
fi
# Nothing can be installed from inside.
if command -v micromamba >/dev/null; then
  node --input-type=module -e 'import { programPath } from "./tests/servers/programs.mjs"; programPath("llama-server")'
fi
exec unshare -rn sh -c 'ip link set lo up && exec node --test --test-concurrency=1 "$@" tests/clients/*.test.mjs' sh "$@"
