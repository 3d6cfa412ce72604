#!/bin/sh
# Usage: jail.sh FOLDER TOOLCHAIN
# Makes a root that holds what the list TOOLCHAIN names, and nothing else.
set -eu
PATH=/usr/bin:/bin:$PATH
jail=$1 list=$2
draft=$jail.$$
umask 022
mkdir -p "$draft"
trap 'rm -rf "$draft"' EXIT

# Links are followed, since a header may be a link to a folder that the jail does not have.
{
    sed -n 's/^file //p' "$list"
    sed -n 's/^headers //p' "$list" |
        while read -r folder; do find -L "$folder" -type f -name '*.h' 2>/dev/null || :; done
} | sort -u | xargs -d '\n' cp -L --parents -t "$draft"
chmod -R a+rX "$draft"
mkdir -m 711 "$draft/jobs"
# If another run finished first, its jail is as good.
mv -T "$draft" "$jail" 2>/dev/null || [ -d "$jail" ]
