#!/bin/sh
# Usage: macos-kit.sh FOLDER
# Gathers as much of a Mac as Linux can run, and lays out in FOLDER:
#   cross/cc-arm64, cc-x86_64   clang with Apple's headers and Apple's linker
#   path/                       the commands that a Mac has, or stand-ins for them, and no others
set -eu
mkdir -p "$1"
top=$PWD here=$PWD/grader/portability
cd "$1"
command -v micromamba >/dev/null || { echo "This needs micromamba." >&2 && exit 2; }

# fetch FOLDER WORD...: run the rest of the words, unless the same ones made the folder before.
fetch() {
    folder=$1
    shift
    [ "$(cat "$folder/fetched" 2>/dev/null)" != "$*" ] || return 0
    echo "Fetching the kit's $folder"
    rm -rf "$folder"
    "$@" >/dev/null
    echo "$*" >"$folder/fetched"
}
conda() {
    micromamba create -q -y -p "$PWD/$folder" -c conda-forge "$@"
}
pypi() {
    /usr/bin/python3 -m venv "$folder" && "$folder/bin/python" -m pip install -q --no-compile "$@"
}
fetch zig pypi ziglang==0.17.1
fetch conda conda ld64_osx-arm64=956.6 ld64_osx-64=956.6 cctools_impl_osx-arm64 make=4.2 actionlint
fetch graphviz conda graphviz
# The sanitizers' libraries hold both processors' code. Of GLib, only glibconfig.h differs on a Mac.
fetch mac conda --platform osx-64 --no-deps compiler-rt22_osx-64 glib

rm -rf sdk clang libraries cross path
mkdir -p sdk/usr/lib clang/lib libraries/include/sanitizer libraries/lib cross path
zig=$(echo zig/lib/python3*/site-packages/ziglang)
ln -s "../../$zig/lib/libc/include/any-darwin-any" sdk/usr/include
ln -s "../$zig/lib/include" clang/include
ln -s ../../mac/lib/clang/22/lib/darwin clang/lib/darwin
ln -s "../$zig/zig" cross/zig
# The list names a processor that is newer than this linker.
sed -E 's/arm64e\.x1-/arm64-/g' "$zig/lib/libc/darwin/libSystem.tbd" >sdk/usr/lib/libSystem.tbd
for name in m dl pthread; do ln -s libSystem.tbd sdk/usr/lib/lib$name.tbd; done

# Homebrew's libraries are not to be had. Debian's headers serve for each, with a list of its symbols.
cp mac/lib/glib-2.0/include/glibconfig.h libraries/include
[ ! -d /usr/include/unicode ] || ln -s /usr/include/unicode libraries/include # for libxml2
cp /usr/lib/llvm-*/lib/clang/*/include/sanitizer/*.h libraries/include/sanitizer -u
for package in $(awk '$2 ~ /^(pc|header):/ && $5 !~ /^[-@]/ { print $3 }' \
    "$top/grader/setup/packages.txt" | tr , '\n' | sort -u); do
    dpkg -L "$package" >files 2>/dev/null || continue
    grep -E '^/usr/include/(x86_64-linux-gnu/)?[^/]+$' files | grep -v 'linux-gnu$' |
        xargs -r ln -sfn -t libraries/include
    # pkg-config names the libraries that a library needs too, and Check comes only as an archive.
    sed -n 's|.*/pkgconfig/\(.*\)\.pc$|\1|p' files | xargs -r pkg-config --libs-only-l 2>/dev/null |
        tr ' ' '\n' | sed -n 's/^-l//p'
    sed -n 's|.*/lib\([^/]*\)\.so$|\1|p' files
done | sort -u | grep -vxE 'm|dl|pthread' | while read -r name; do
    file=$(cc -print-file-name="lib$name.so") table=-D
    [ -e "$file" ] || file=$(cc -print-file-name="lib$name.a") table=-g
    [ -e "$file" ] || continue
    # A Mac has no librt, and Check's list for one does not name it.
    symbols=$([ "$name" = rt ] || nm $table --defined-only "$file" 2>/dev/null |
        awk '$2 ~ /[BDRT]/ { sub(/@.*/, "", $3); print "_" $3 }' | sort -u | paste -s -d , -)
    cat >"libraries/lib/lib$name.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: /opt/homebrew/lib/lib$name.dylib
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ $symbols ]
...
END
done
rm files

install "$here/stand-ins/cross-cc" cross/cc-arm64
install "$here/stand-ins/cross-cc" cross/cc-x86_64
ln -s ../conda/bin/arm64-apple-darwin20.0.0-ld cross/ld-arm64
ln -s ../conda/bin/x86_64-apple-darwin13.4.0-ld cross/ld-x86_64
install "$here/stand-ins/uname" cross
for name in maths notice; do clang -O1 -fPIC -c "$here/stand-ins/$name.c" -o cross/$name.o; done

for name in cc make uname atos; do install "$here/stand-ins/$name" path; done
ln -s "$(command -v original-awk)" path/awk
ln -s "$(command -v bash)" path/sh
ln -s ../graphviz/bin/dot path
# These come with macOS or Xcode's tools, and those of the last line from Homebrew.
for name in ar as ld basename bash c++ cat chmod cmp comm cp cut date dd diff dirname du env expr false file \
    find fold getconf git grep gzip gunzip head iconv id install join kill ln ls mkdir mkfifo mktemp mv \
    nm od paste perl printf ps pwd ranlib readlink rm rmdir sed seq shasum sleep sort tail tar tee test \
    touch tr true tsort uniq unzip wc xargs yes \
    cmake genhtml geninfo lcov pkg-config rsvg-convert; do
    for folder in /usr/bin /bin; do [ ! -x $folder/$name ] || ln -sf $folder/$name path; done
done
