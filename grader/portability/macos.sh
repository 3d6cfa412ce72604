#!/bin/sh
# Usage: macos.sh KIT BUILD
# Builds a handout's programs, and then the whole project's with its tests, for each kind of Mac. A
# warning is an error. Nothing is optimised, since nothing is run.
. grader/portability/copy.sh

export PATH="$kit/cross:$PATH"
export PKG_CONFIG_SYSTEM_INCLUDE_PATH=/usr/include:/usr/include/x86_64-linux-gnu
build_for() {
    processor=$1
    shift
    make -s -k -j "$(nproc)" --eval='override SYSTEM := darwin' B="build/macos-$processor" \
        CC="$kit/cross/cc-$processor" AR="$kit/conda/bin/arm64-apple-darwin20.0.0-ar" CFLAGS=-O0 CPPFLAGS=-Werror \
        LDFLAGS=-Wl,-fatal_warnings MAKELEVEL=1 "$@"
}

hand_out 01
mkdir -p "$work/handout/build" && cp -R build/have "$work/handout/build"
for processor in arm64 x86_64; do
    build_for $processor -C "$work/handout" programs
    echo "A handout's programs link for macOS on $processor."
    build_for $processor -C "$work/course" --eval=.SECONDEXPANSION: \
        --eval='build/all: programs $$(TESTS)' build/all
    echo "So do the project's, and its tests."
done
