#!/bin/sh
# circles.sh BUILD FILE.c... fails if some of the files call each other in a circle, to judge by
# their objects under BUILD. A file that was not built there is passed over.
set -eu
build=$1
shift
symbols=$(for file; do
    for object in "$build/obj/${file%.c}.o" "$build/worker/${file%.c}.o"; do
        [ ! -f "$object" ] || { echo "$file" && nm -P -g "$object" && break; } || exit
    done
done)
[ -n "$symbols" ] || { echo "There are no objects under $build." >&2; exit 2; }

# Programs may use the same name, so a caller takes the one in its own folder if there are several.
circles=$(echo "$symbols" | awk '
    function folder(path) { sub(/[^\/]*$/, "", path); return path }
    NF == 1 { file = $1; next }
    $2 == "U" { caller[++calls] = file; name[calls] = $1; next }
    { home[$1] = count[$1]++ ? "" : file; beside[$1, folder(file)] = file }
    END {
        for (i = 1; i <= calls; i++) {
            callee = home[name[i]] ? home[name[i]] : beside[name[i], folder(caller[i])]
            if (callee)
                print caller[i], callee
        }
    }' | tsort 2>&1 > /dev/null) && [ -z "$circles" ] && exit
echo "The files of each line call each other in a circle:"
echo "$circles" | awk '{ printf "%s", /\.c$/ ? " " $NF : "\n" }' | sort -u | grep .
exit 1
