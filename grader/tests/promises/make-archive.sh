#!/bin/sh
# How 8002c5b.tar.gz was made: run this in a throw-away checkout of commit 8002c5b, after
# `make programs`. The archive holds what that commit wrote, so never make it with a later one.
set -eu
here=$(dirname "$0")
export BIN="$PWD/build/bin"

mkdir sets finished
cp data/*.json sets
rm sets/sure.json sets/unsure.json
"$BIN/nextok" record --import lib/cli/tests/replies/chat.json --prompt Hi --out sets/imported.json
"$BIN/nextok" record --import lib/cli/tests/replies/chat.json --prompt Hi --kind path \
    --out sets/imported-path.json
mkdir stubs
for stub in exercises/*/*.c; do
    cp "$stub" stubs
    cp "solutions/${stub#exercises/}" finished
done
sh "$here/tokens.sh" > tokens.txt

# Of the handout, only what a release reads, what a student edits, and a file that has since moved.
make handout OUT=whole LESSON=01
mkdir handout
(cd whole && tar cf - .handout.json Makefile exercises lessons/course.ini lessons/01*/softmax.[ch] \
    grader/base/fail.c) | (cd handout && tar xf -)

mkdir -p work/ann work/bob work/cy
cp finished/top_p.c work/ann
sed 's/>= *ratio/> 2 * ratio/' finished/top_p.c > work/bob/top_p.c
cp stubs/top_p.c work/cy
make class FROM=work OUT=graded LESSON=05
mkdir apart
make grade FROM=work/ann LESSON=05 JSON=apart/dee.json

make lesson NAME=typical
tar cf - sets finished stubs tokens.txt handout solutions/seed work graded apart \
    lessons/15-typical solutions/15-typical exercises/15-typical data/tables/15-typical* |
    gzip -9n > "$here/8002c5b.tar.gz"
