#!/bin/sh
# Usage: gradescope.sh BUILD SUITE [--keyring=FILE]
# Runs the autograder as Gradescope documents it, from setup.sh to results.json: as root in a fresh
# system with gcc 11, without Landlock, on one core and within 10 minutes. Memory is measured, not
# capped: lessons are graded one at a time, so the largest process must leave room in 768 MB.
set -eu
top=$PWD build=$PWD/$1 suite=$2
shift 2
[ "$(id -u)" = 0 ] || { echo "This needs root, for debootstrap and chroot." >&2; exit 2; }
work=$(mktemp -d)
root=$work/root
trap 'rm -rf --one-file-system "$work"' EXIT

# The zip is made in a copy, so that the checkout gains no seed.
mkdir "$work/course" && cp -R Makefile lessons solutions data grader lib "$work/course"
cd "$work/course"
"$build/bin/handout" gradescope --new-seed --out="$work/autograder.zip" >/dev/null

quietly() {
    "$@" >"$work/log" 2>&1 || { tail -n 30 "$work/log"; exit 1; }
}
# /proc is mounted in a namespace that ends with the command.
inside() {
    "$build/tests/launch" --no-landlock unshare --mount --pid --fork --mount-proc="$root/proc" \
        chroot "$root" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$@"
}

echo "Installing $suite..."
case $suite in
bookworm) set -- "$@" --include=gcc-11,libc6-dev,time ;;
*) set -- "$@" --components=main,universe --include=time ;;
esac
mkdir -p "$top/build/debs"
quietly debootstrap --variant=minbase --cache-dir="$top/build/debs" "$@" "$suite" "$root"
cp /etc/hosts /etc/resolv.conf "$root/etc"
[ "$suite" != bookworm ] || ln -s /usr/bin/gcc-11 "$root/usr/local/bin/cc"
mkdir -p "$root/autograder/source" "$root/autograder/results"
unzip -q "$work/autograder.zip" -d "$root/autograder/source"
cp "$root/autograder/source/run_autograder" "$root/autograder"
echo "Running setup.sh..."
quietly inside bash /autograder/source/setup.sh
ls -d "$root"/autograder/source/build/jail-* >/dev/null

# Usage: submit TITLE FOLDER CONDITION [LINE]
# Submits each exercise under FOLDER, with LINE added at the start of every function. CONDITION is
# awk's, on the score and max of results.json.
submit() {
    rm -rf "$root/autograder/submission" "$root"/autograder/results/* \
        "$root/autograder/source/build/cache"
    mkdir "$root/autograder/submission"
    for solution in solutions/*/*.c; do
        file=${solution#solutions/}
        [ ! -f "lessons/$file" ] ||
            awk -v line="${4-}" '{ print } /^\{$/ { print line }' "$2/$file" \
                >"$root/autograder/submission/${file##*/}"
    done
    inside timeout 600 taskset -c 0 time -o /tmp/usage -f '%e %U %S %M' \
        sh -c 'cd /autograder && ./run_autograder'
    awk -v title="$1" '
        NR == FNR { clock = $1; cpu = $2 + $3; mb = $4 / 1024; next }
        $1 == "\"score\":" { score += $2 }
        $1 == "\"max_score\":" { max += $2 }
        END {
            printf "%-22s %6.2f of %g points, %3.0f s (%.0f s of CPU), largest process %.0f MB\n",
                title, score, max, clock, cpu, mb
            exit !(max > 0 && mb < 640 && ('"$3"'))
        }' "$root/tmp/usage" "$root/autograder/results/results.json"
}

submit "The solutions" solutions 'score > max - 0.001'
grep -m 1 -o 'gcc 11[.0-9]*' "$root/autograder/results/results.json"
submit "The stubs" lessons 'score == 0'
submit "Endless loops" solutions 'score == 0' 'for (;;) {}'
submit "Endless allocation" solutions 'score == 0' 'for (;;) memset(malloc(1 << 20), 1, 1 << 20);'
submit "An exploding macro" solutions 'score == 0' \
    '#define X(a) a a a a a a a a\nX(X(X(X(X(X(X(X(X(X(;))))))))))'
echo "The autograder works on $suite."
