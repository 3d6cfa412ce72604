# How the checks here begin. Each is given its kit's folder and the build's, and works in a copy of
# the checkout, so that the checkout gains no seed and nothing that was built for another system.
set -eu
top=$PWD build=$PWD/$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset MAKEFLAGS MAKELEVEL MFLAGS

# make cannot take a space in a compiler's path, and the checkout's may have one.
kit=$work/kit
ln -s "$top/$1" "$kit"

mkdir -p "$work/course/build"
tar -c --exclude=./build --exclude=./.git --exclude=./solutions/seed \
    --exclude=./solutions/released.json . | tar -x -C "$work/course"
# The packages have been looked for, and a cross compiler could not repeat that.
cp -R build/have "$work/course/build"

# hand_out LESSONS: write them to $work/handout, or add them to it.
hand_out() {
    (cd "$work/course" && "$build/bin/handout" handout --out=../handout --lesson="$1" >/dev/null)
}
