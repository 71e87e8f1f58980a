#!/bin/sh
# Unpacks Debian's cJSON source into the folder $1. It needs no root and leaves apt's own state
# alone: the machine's sources are rewritten to deb-src in a private folder.
set -eu
target=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/sources" "$work/lists/partial" "$work/cache" "$work/download"

for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
  grep -Eqs 'debian|ubuntu' "$file" || continue
  sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$work/sources/${file##*/}"
done

private_apt() {
  apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/sources" \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

cd "$work/download"
# A third party's repository may have no sources; what matters is whether cjson is found.
private_apt update || true
private_apt source cjson
# A version that the build would refuse is left, so that CMake downloads one that it takes.
version=$(basename cjson-*/ | cut -d - -f 2)
dpkg --compare-versions "$version" ge 1.7.15
mkdir -p "$target"
cp cjson-*/cJSON.c cjson-*/cJSON.h cjson-*/LICENSE "$target"
