#!/usr/bin/env bash
# Builds the programs beside it as a user of prill would, and checks what they print. It needs none of prill's sources.
# Usage: build.sh pkg_config|find_package shared|static, or build.sh fetch_content URL
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# Usage: expect PROGRAM shared|static
expect() {
    local linked=static printed
    [[ $(readelf --dynamic "$1") != *libprill* ]] || linked=shared
    printed=$("./$1")
    echo "$1, $linked: $printed"
    [[ $linked == "$2" && $printed == "fell 5.000" ]]
}

pkg_config() {
    local pair flags
    for pair in drop:prill load:prill_io; do
        if [[ $1 == static ]]; then
            flags=$(pkg-config --static --cflags --libs "${pair#*:}" | sed -E 's/-l(prill[_a-z]*)/-l:lib\1.a/g')
        else
            flags="$(pkg-config --cflags --libs "${pair#*:}") -Wl,-rpath,$(pkg-config --variable=libdir prill)"
        fi
        # shellcheck disable=SC2086 # several words
        cc -o "${pair%:*}" "$here/${pair%:*}.c" $flags
        expect "${pair%:*}" "$1"
    done
}

with_cmake() {
    cmake -S "$here" -B . "$@" >&2
    cmake --build . --parallel "$(nproc)" >&2
}

find_package() {
    if [[ $1 == static ]]; then with_cmake -DSUFFIX=_static; else with_cmake; fi
    expect drop "$1"
    expect load "$1"
}

fetch_content() {
    with_cmake "-DPRILL_URL=$1"
    expect drop static
}

"$@"
