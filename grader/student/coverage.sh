#!/bin/sh
# Usage: coverage.sh COMPILER OBJECTS REPORT lines|files
# Turns the counts under OBJECTS into an lcov report in REPORT, and sums it up: with each line and
# branch that was missed, or by file alone.
set -eu
cc=$1 objects=$2 report=$3 detail=$4
mkdir -p "$report"

# gcov must be the compiler's own.
if "$cc" --version | grep -q clang; then
    gcov=$(pwd)/$report/gcov
    tool=$("$cc" -print-prog-name=llvm-cov)
    command -v "$tool" >/dev/null && tool="$tool gcov" || tool=gcov
    printf '#!/bin/sh\nexec %s "$@"\n' "$tool" >"$gcov" && chmod +x "$gcov"
else
    gcov=$(command -v "${cc%/*}/gcov-$("$cc" -dumpversion)" || command -v "${cc%/*}/gcov" || echo gcov)
fi

# lcov 2 renamed this setting, and stops at things that lcov 1 let pass. No pattern is given to
# either, since lcov 2 also stops at one that matches nothing.
case $(lcov --version) in
*'version 1.'*) options='--rc lcov_branch_coverage=1' ;;
*) options='--rc branch_coverage=1 --ignore-errors inconsistent,mismatch,negative,empty' ;;
esac
lcov --quiet $options --gcov-tool "$gcov" --capture --directory "$objects" --base-directory . \
    --no-external --output-file "$report/all.info"

# Compilers count a lone closing brace as a line, and clang gives it branches of its own making.
# Those go before either summary is made, so that the two agree.
awk -F '[:,]' '
    /^SF:/ {
        file = substr($0, 4); split("", brace)
        for (n = 1; (getline code <file) > 0; n++) if (code ~ /^[ \t]*}\r?$/) brace[n]
        close(file)
    }
    !(/^(BR)?DA:/ && $2 in brace) && !/^(L|BR)[FH]:/' "$report/all.info" >"$report/lcov.info"
rm "$report/all.info"
genhtml --quiet $options --output-directory "$report" "$report/lcov.info"

TOP=$(pwd -P)/ awk -F '[:,]' -v detail="$detail" '
    /^SF:/ { file = substr($0, 4 + length(ENVIRON["TOP"])); if (!seen[file]++) files[++count] = file }
    /^DA:/ { hits[file, $2] += $3; if ($2 > last[file]) last[file] = $2 }
    /^BRDA:/ { ways[file, $2]++; taken[file, $2] += $5 != "-" && $5 > 0 }
    END {
        for (i = 2; i <= count; i++)
            for (n = i; n > 1 && files[n] < files[n - 1]; n--) {
                file = files[n]; files[n] = files[n - 1]; files[n - 1] = file
            }
        for (i = 1; i <= count; i++) {
            file = files[i]; notes = ""; lines = reached = branches = followed = 0
            for (n = 1; n <= last[file]; n++) {
                if (!((file, n) in hits)) continue
                lines++; reached += hits[file, n] > 0
                branches += ways[file, n]; followed += taken[file, n]
                if (!hits[file, n]) notes = notes "    line " n " was never reached\n"
                else if (taken[file, n] < ways[file, n])
                    notes = notes "    line " n " has a branch that was never taken\n"
            }
            printf "%-48s lines %3d/%-3d  branches %3d/%d\n", file, reached, lines, followed, branches
            if (detail == "lines") printf "%s", notes
            top = file; sub("/.*", "", top)
            if (!all[top]) tops[++parts] = top
            all[top] += lines; hit[top] += reached
        }
        for (i = 1; i <= parts; i++)
            printf "%s/: %.1f%% of lines\n", tops[i], 100 * hit[tops[i]] / all[tops[i]]
    }' "$report/lcov.info"
echo "Report: $report/index.html"
