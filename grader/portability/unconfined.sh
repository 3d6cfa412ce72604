#!/bin/sh
# Usage: unconfined.sh KIT BUILD [all]
# A student's commands, built and run as on a Mac: with no confinement, with only the commands in
# the kit's path/, and from a clone that git has made with Windows' settings. With "all", make test
# is then run in the same way.
. grader/portability/copy.sh

# A Mac's temporary folder lies behind a link, and its name ends with a slash.
mkdir "$work/private" && ln -s private "$work/var"
as_on_a_mac() {
    env PATH="$kit/path" TMPDIR="$work/var/" "$@"
}
said=$work/said
show_and_fail() {
    cat "$said"
    echo "FAILED: $1" >&2
    exit 1
}
# expect 'MAKE'S WORDS' TEXT...: the command must print each text, wherever it breaks its lines.
expect() {
    words=$1
    shift
    as_on_a_mac make $words >"$said" 2>&1 </dev/null || :
    for text; do
        tr -s ' \n' ' ' <"$said" | grep -qF -e "$text" || show_and_fail "make $words did not say: $text"
    done
    ! grep -E 'warning:|nano zone|not found|Identifier|DS_Store' "$said" >/dev/null || show_and_fail "make $words complained"
    echo "ok  make $words: $1"
}
await() {
    for tenth in $(seq 600); do
        ! grep -qF -e "$1" "$said" || return 0
        sleep 0.1
    done
    show_and_fail "make watch did not say: $1"
}

exercise=exercises/01-softmax/softmax.c solution=$top/solutions/01-softmax/softmax.c
# answer 'CODE': the solution, with this at the start of its last function. Sets line to its number.
answer() {
    line=$(grep -n '^{$' "$solution" | tail -n 1 | cut -d : -f 1)
    { echo '#include <assert.h>' && sed "${line}s/\$/ $1/" "$solution"; } >"$exercise"
    line=$((line + 1))
}
release() {
    hand_out "$1"
    (cd "$work/handout" && git init -q && git add -A &&
        git -c user.name=Instructor -c user.email=i@example.org commit -qm "Lessons $1")
}

# What Windows puts beside downloaded files that it copies into WSL, and what a Mac's Finder leaves.
litter() {
    find . \( -name .git -o -name build \) -prune -o -type f -print | while read -r file; do
        printf '[ZoneTransfer]\r\nZoneId=3\r\n' >"$file:Zone.Identifier"
        printf '\0\0\0\1Bud1' >"${file%/*}/.DS_Store"
    done
}

(cd "$work/course" && litter)
release 01
! find "$work/handout" -name '*Identifier' | grep . >"$said" || show_and_fail "litter was handed out"
git clone -q -c core.autocrlf=true -c core.symlinks=false -c core.filemode=false \
    "$work/handout" "$work/My Course"
cd "$work/My Course"
! git ls-files --eol | grep w/crlf >"$said" || show_and_fail "git changed the line ends"
# An upload through a browser can leave out .gitattributes, and then it does.
git rm -q .gitattributes && git ls-files -z | xargs -0 rm && git checkout -q -- .
git ls-files --eol Makefile | tee "$said" | grep -q w/crlf || show_and_fail "git kept the line ends"
litter

expect help 'make submit'
expect 'grade LESOSN=1' 'Did you mean LESSON?'
expect grade 'read lessons/01-softmax/README.md'
expect hint 'A question'
answer 'probs[n] = 0;'
expect 'grade LESSON=01' "softmax.c:$line: it wrote past the end of probs"
answer 'double *nowhere = NULL; *nowhere = 0;'
expect 'grade LESSON=01' "softmax.c:$line: it used a null pointer"
answer 'assert(n == 0);'
expect 'grade LESSON=01' "softmax.c:$line: your assertion \`n == 0\` was false"
answer 'for (;;) {}'
expect 'grade LESSON=01' 'still running'
answer 'n--;'
expect trace 'n = 0' 'no passes'
expect "grade FROM=$work/course/solutions" 'cannot be confined'

env PATH="$kit/path" "$(command -v setsid)" make watch >"$said" 2>&1 </dev/null &
watcher=$!
trap 'kill -TERM -$watcher 2>/dev/null; rm -rf "$work"' EXIT
await 'Watching exercises/'
sed 's/$/\r/' "$solution" >"$exercise"
await 'Every lesson passes'
kill -TERM -$watcher
wait $watcher 2>/dev/null || :
trap 'rm -rf "$work"' EXIT
echo "ok  make watch: Every lesson passes"

expect 'lab LESSON=01' 'With your greedy_pick'
expect submit build/submission.zip
unzip -p build/submission.zip '*softmax.c' | cmp - "$exercise"

cp "$exercise" "$work/mine.c"
release 01-02
expect "update FROM=file://$work/handout" 'New lesson: lessons/02-temperature/README.md'
cmp "$exercise" "$work/mine.c"
expect grade 'read lessons/02-temperature/README.md'

cd "$work/course"
if [ "${3:-}" = all ]; then
    find . \( -name '*Identifier' -o -name .DS_Store \) -delete
    rm -f solutions/seed solutions/released.json
    as_on_a_mac make -k test
else
    # Every solution, then the tests of the parts that differ most on a Mac.
    expect 'grade FROM=solutions' 'lessons passed'
    grep -E ' ([0-9]+) of \1 lessons passed' "$said" || show_and_fail "a solution did not pass"
    tests='build/tests/grader_test_credit build/tests/lab_test_labs'
    expect 'check-lesson LESSON=14,20' 'ok 14-sampler' 'ok 20-watermark'
    as_on_a_mac make -s -j "$(nproc)" build/bin/lab build/bin/lab-host $tests
    for test in $tests; do as_on_a_mac "$test"; done
fi
