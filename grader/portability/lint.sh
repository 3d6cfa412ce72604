#!/bin/sh
# Finds what works here, and would not on a Mac or in a checkout on Windows.
set -eu
export LC_ALL=C
files=$(find . \( -name .git -o -name build -o -name __pycache__ \) -prune -o -print | sed 's|^\./||' | sort)
found=$(
    echo "$files" | tr A-Z a-z | sort | uniq -d | sed 's/$/: two names differ only in case/'
    echo "$files" | grep -iE '[<>:"\\|?*]|[^.][. ]$|(^|/)(con|prn|aux|nul|com[0-9]|lpt[0-9])([.]|$)|.{150}' |
        sed 's/$/: Windows cannot have this name/'
    find . -name build -prune -o -type l -print | sed 's/$/: git on Windows makes no links/'
    # These run only on Linux.
    echo "$files" | grep -E '^Makefile$|[.](mk|sh)$|/tests/.*[.][ch]$' |
        grep -vE '^grader/(portability|class/tests)/|/(jail|toolchain|gradescope|setup|make-archive)[.]sh$|/test_(guards|machine)[.]c$' |
        xargs awk -f grader/portability/unportable.awk
)
[ -z "$found" ] || { echo "$found" && exit 1; }
