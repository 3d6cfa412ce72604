#!/bin/sh
# Usage: arm-kit.sh FOLDER
# Unpacks, in FOLDER, Debian's libraries for 64-bit Arm that a student's commands need. apt works on
# lists of its own, so the machine's are left alone.
set -eu
wanted=$(awk '$1 == "student" && $2 ~ /^pc:/ { print $3 }' grader/setup/packages.txt)
lists=$(mktemp -d)
trap 'rm -rf "$lists"' EXIT
mkdir -p "$lists/lists/partial" "$lists/archives/partial"
: >"$lists/status"
apt_for_arm() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State="$lists" -o Dir::State::status="$lists/status" -o Dir::Cache="$lists" "$@"
}
echo "Fetching the libraries for Arm"
# A source that has nothing for Arm is no obstacle.
apt_for_arm update >/dev/null 2>&1 || :
apt_for_arm install --download-only --no-install-recommends $wanted >/dev/null

rm -rf "$1" && mkdir -p "$1"
for package in "$lists"/archives/lib*.deb "$lists"/archives/check_*.deb; do
    # The cross compiler brings the C library.
    case ${package##*/} in libc6* | libc-* | libgcc* | libstdc*) continue ;; esac
    dpkg-deb -x "$package" "$1"
done
