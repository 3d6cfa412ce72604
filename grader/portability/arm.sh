#!/bin/sh
# Usage: arm.sh KIT BUILD
# Builds the grader and the transformer's tests for 64-bit Arm, and runs them under qemu. qemu has
# neither Landlock nor seccomp, so nothing is confined.
. grader/portability/copy.sh
cd "$work/course"

libraries=$kit/usr/lib/aarch64-linux-gnu
model_tests='build/tests/lib/test_transformer build/tests/lib/test_local'
PKG_CONFIG_SYSROOT_DIR=$kit PKG_CONFIG_LIBDIR=$libraries/pkgconfig \
    make -s -j "$(nproc)" CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS=-O1 \
    CPPFLAGS="-Werror -isystem $kit/usr/include" LDFLAGS="-L$libraries -Wl,--disable-new-dtags,-rpath,$libraries" \
    --eval=.SECONDEXPANSION: --eval='build/all: $$(STUDENT)' build/all $model_tests

# The grader starts its other programs itself, so a script takes the place of each.
for program in build/bin/grader build/bin/worker build/bin/diagnose $model_tests; do
    mv "$program" "$program.arm"
    printf '#!/bin/sh\nexec "%s" -L /usr/aarch64-linux-gnu -0 "$0" "$0.arm" "$@"\n' \
        "$(command -v qemu-aarch64)" >"$program"
    chmod +x "$program"
done

# qemu's own memory and time count as the worker's.
sed -i 's/^memory_mb = .*/memory_mb = 2048/; s/^call_ms = .*/call_ms = 5000/' lessons/course.ini
build/bin/grader grade --from=solutions --strict >report || { cat report && exit 1; }
echo "Every solution passes on Arm."

sed 's/total += probs\[i\]/total += probs[i + 1]/' solutions/01-softmax/softmax.c >softmax.c
line=$(grep -n 'probs\[i + 1\]' softmax.c | cut -d : -f 1)
build/bin/grader grade --from=softmax.c --lesson=01 >report || :
grep -q "crashed at softmax.c:$line: it read past the end" report &&
    grep -q "WHERE TO LOOK.*softmax.c:$line" report || { cat report && exit 1; }
echo "A crash is caught, and its cause is found."

for program in $model_tests; do CK_TIMEOUT_MULTIPLIER=50 "$program"; done
