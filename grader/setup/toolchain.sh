#!/bin/sh
# Usage: toolchain.sh COMPILER...
# Asks the compiler where its parts are, and prints a line "KIND PATH" for each. The grader runs
# that compiler whatever PATH says later, and lets it read those parts. The kinds are
#   compiler, linker, addr2line   the tools that the grader runs; a Mac has atos for addr2line
#   file                          a program or library that a compile needs
#   headers                       a folder of the system's headers, or one that a link among them leads to
#   libraries                     a folder of libraries that the loader would not search
set -eu
export LC_ALL=C
if [ "$(uname)" = Darwin ]; then
    for word; do case $word in -*) ;; *) compiler=$word ;; esac; done
    echo "compiler $(command -v "$compiler")"
    command -v atos | sed 's/^/atos /'
    exit
fi

# A wrapper such as ccache cannot work confined, so take the driver that it ends up running.
driver=$("$@" -### -E -x c /dev/null 2>&1 |
    sed -n 's/^COLLECT_GCC=//p; s/^ "\([^"]*\)" "-cc1".*/\1/p' | head -n 1)
compiler=$(realpath "$(command -v "${driver:-$1}")")
part() {
    PATH=${compiler%/*}:$PATH:/usr/bin:/bin
    command -v "$("$compiler" -print-prog-name="$1")" || command -v "${compiler%gcc*}$1" ||
        command -v "$1" || :
}
programs=$(echo "$compiler" && for name in cc1 as ld addr2line; do part $name; done)
libraries=$(echo "$programs" | while read -r program; do ldd "$program" || :; done 2>/dev/null |
    sed -n 's/^[^/]*\(\/.*\) (0x.*/\1/p' | sort -u)

echo "compiler $compiler"
part ld | sed 's/^/linker /'
part addr2line | sed 's/^/addr2line /'
printf '%s\n' "$programs" "$libraries" /etc/ld.so.cache "$("$compiler" -print-file-name=specs)" |
    while read -r path; do case $path in /*) [ ! -f "$path" ] || echo "file $path" ;; esac; done
"$compiler" -E -v -x c /dev/null 2>&1 | sed -n '/^#include </,/^End/s/^ //p' | while read -r folder; do
    echo "$folder"
    [ "$folder" = /usr/local/include ] ||
        find -H "$folder" -type l -name '*.h' -exec realpath -qe {} + | sed 's,/[^/]*$,,' |
        grep -Ev '^/usr/(include|lib)(/|$)' || :
done | sort -u | sed 's/^/headers /'
echo "$libraries" | sed -n '/^\(\/usr\)\{0,1\}\/lib/!s/^\(.*\)\/.*/libraries \1/p' | sort -u
