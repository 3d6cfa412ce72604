#!/bin/sh
# Usage: packages.sh GROUP...
# Finds what the groups of packages.txt lack, and installs it: after asking at a terminal, at once
# as root without one or with NEXTOK_INSTALL=1, and otherwise not at all, stopping with the command.
#
# It also tells make where the packages are:
#   packages.sh --cflags|--libs|--found NAME...   pkg-config's answer; --found prints "yes" or nothing
#   packages.sh --llvm PROGRAM                    one of LLVM's programs
#   packages.sh --wasm                            the command that compiles for WASI
set -u
table=$(dirname "$0")/packages.txt
cc=${CC:-cc}
pkg_config=${PKG_CONFIG:-pkg-config}

# Apple's compiler does not look in Homebrew's prefix. Formulae that shadow a part of macOS are not
# even linked into that prefix, but stay under opt/.
brew=
if [ "$(uname)" = Darwin ]; then
    column=5 install='brew install'
    brew=${HOMEBREW_PREFIX:-$(brew --prefix 2>/dev/null)}
    for keg in ${brew:+opt/libarchive opt/curl opt/libxml2 .}; do
        export PKG_CONFIG_PATH="${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$brew/$keg/lib/pkgconfig"
    done
elif command -v apt-get >/dev/null; then
    # The update fails if any one source of packages does, which need not be one that matters here.
    column=3 install='apt-get update; apt-get install -y --no-install-recommends'
elif command -v dnf >/dev/null; then
    column=4 install='dnf install -y'
else
    column=3 install=
fi

llvm() {
    if [ -n "$brew" ] && [ -x "$brew/opt/llvm/bin/$1" ]; then
        echo "$brew/opt/llvm/bin/$1"
    else
        echo "$1"
    fi
}

wasm() {
    target=wasm32-wasi sysroot=$brew/share/wasi-sysroot runtimes=$brew/share/wasi-runtimes
    set --
    if [ -n "$brew" ]; then
        set -- "--sysroot=$sysroot"
        [ ! -d "$sysroot/lib/wasm32-wasip1" ] || target=wasm32-wasip1 # the same target's new name
        [ ! -d "$runtimes/include" ] || set -- "$@" "-resource-dir=$runtimes"
    fi
    echo "$(llvm clang)" --target=$target "$@"
}

case ${1:-} in
--cflags) echo "$($pkg_config "$@")" ${brew:+"-I$brew/include"} ;;
--libs) echo "$($pkg_config "$@")" ${brew:+"-L$brew/lib"} ;;
--found) shift && $pkg_config --exists "$@" 2>/dev/null && echo yes ;;
--llvm) llvm "$2" ;;
--wasm) wasm ;;
esac
case ${1:-} in --*) exit 0 ;; esac

scratch=$(mktemp -d) lock=
[ -d "$scratch" ] || exit 2
trap 'rm -rf "$scratch" ${lock:+"$lock"}' EXIT
trap 'exit 130' HUP INT TERM

present() {
    case $1 in
    cmd:pkg-config) command -v "${pkg_config%% *}" ;;
    cmd:*) command -v "${1#*:}" ;;
    llvm:*) command -v "$(llvm "${1#*:}")" ;;
    pc:*) $pkg_config --exists "${1#*:}" ;;
    header:*) echo "#include <${1#*:}>" | $cc ${CPPFLAGS:-} ${brew:+"-I$brew/include"} -E - ;;
    file:*) ls -d ${1#*:} ;;
    brew:*) ls -d "$brew/${1#*:}" ;;
    sanitizers)
        # As for the worker: on Linux, ASan can hang a program that is position-independent.
        [ $column = 5 ] && fixed= || fixed=-no-pie
        echo 'int main(void) { return 0; }' |
            $cc -fsanitize=address,undefined $fixed -x c - -o "$scratch/sanitized"
        ;;
    esac >/dev/null 2>&1
}

# Sanitizers that are older than the system can build a program that never reaches main.
finish() {
    [ -x "$scratch/sanitized" ] || exit 0
    ASAN_OPTIONS=detect_leaks=0 "$scratch/sanitized" </dev/null >/dev/null 2>&1 9<&- &
    waits=0
    while kill -0 $! 2>/dev/null && [ $((waits += 1)) -le 400 ]; do
        sleep 0.02
    done
    kill -9 $! 2>/dev/null || exit 0
    echo "An empty program built by $cc with AddressSanitizer was still starting after 8 seconds," \
        "so no exercise could run." >&2
    if [ $column = 5 ]; then
        echo "macOS 26.4 and later need Xcode 26.4 or later, or its Command Line Tools." \
            "Update them in System Settings, under Software Update, then try again." >&2
    else
        echo "Update the compiler, or name another, as in: make CC=clang" >&2
    fi
    exit 2
}

missing() {
    case $($cc --version 2>/dev/null) in
    *clang*) sanitizers=libclang-rt-dev ;;
    *) sanitizers=gcc ;;
    esac
    for group; do
        awk -v group="$group" -v column=$column \
            '$1 == group && $column != "-" { print $2, $column }' "$table"
    done | while read -r probe packages; do
        present "$probe" || echo "$packages"
    done | sed "s/@sanitizers/$sanitizers/" | tr -d '\r' | tr , '\n' | sort -u | paste -s -d ' ' -
}

[ -n "$(missing "$@")" ] || finish

# make asks for several groups at once, and a package manager serves one caller at a time.
if command -v flock >/dev/null; then
    exec 9<"$table" && flock 9
elif mkdir -p build 2>/dev/null && [ -w build ]; then
    # macOS has no flock. The link names the process that holds it.
    until ln -s $$ build/packages.lock 2>/dev/null; do
        holder=$(readlink build/packages.lock) || break
        kill -0 "$holder" 2>/dev/null && sleep 1 || rm -f build/packages.lock
    done
    lock=build/packages.lock
fi
packages=$(missing "$@")
[ -n "$packages" ] || finish

case " $packages " in
*" @xcode "*)
    echo "$cc cannot build a C program with the sanitizers. Install Apple's compiler with" \
        "xcode-select --install, then try again." >&2
    exit 2
    ;;
esac
echo "This command needs packages that are not installed: $packages" >&2
if [ -z "$install" ]; then
    echo "Those are Debian's names. Install the same with your package manager." >&2
    exit 2
fi
command="$install $packages"
if [ $column = 5 ] && ! command -v brew >/dev/null; then
    printf 'Install Homebrew and put brew on your PATH. Then run:\n  %s\n' "$command" >&2
    exit 2
fi
without_root() {
    printf '%s Ask whoever looks after this machine to run this as root, then try again:\n  %s\n' \
        "$1" "$install $packages" >&2
    exit 2
}
answer=yes sudo=
if [ "$(id -u)" != 0 ]; then
    answer=no
    if [ $column != 5 ]; then
        command -v sudo >/dev/null || without_root "There is no sudo here."
        command=$(echo "sudo $command" | sed 's/; /; sudo /') sudo=yes
    fi
fi
if [ "${NEXTOK_INSTALL:-}" = 1 ]; then
    answer=yes
# Somebody is there to ask even if the output goes to a file.
elif { [ -t 0 ] || [ -t 1 ] || [ -t 2 ]; } && (: </dev/tty) 2>/dev/null; then
    printf '  %s\nRun that now? [Y/n] ' "$command" >/dev/tty
    read -r answer </dev/tty || answer=no
fi
case $answer in
'' | [Yy]*) ;;
*)
    printf 'Install them with this command, then try again:\n  %s\n' "$command" >&2
    exit 2
    ;;
esac

[ -z "$sudo" ] || sudo true 9<&- || without_root "sudo did not let you."
echo "Installing them..." >&2
mkdir -p build
# A package's question would go unseen into the log. sudo drops the variable that prevents them.
if ! ${sudo:+sudo} env DEBIAN_FRONTEND=noninteractive sh -c "$install $packages" \
    </dev/null >build/packages.log 2>&1 9<&-; then
    tail build/packages.log >&2
    printf 'That failed. The command was:\n  %s\n' "$command" >&2
    exit 2
fi
packages=$(missing "$@")
if [ -n "$packages" ]; then
    echo "Installed, but still not found: $packages" >&2
    exit 2
fi
finish
