# What the checks of each way to install share. They source this file, which enters a scratch folder.
# shellcheck shell=bash
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(realpath "$here/../..")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH WEFT_BACKEND_PATH WEFT_DEVICE "${!GIT_@}"
# So that ccache, if it is there, knows a source again in the next run's folder.
export CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1

fail() {
    echo "$0: $1" >&2
    exit 1
}

# usage: quietly COMMAND...    Shows the command's output only if it fails.
quietly() {
    "$@" &>"$scratch/log" || {
        cat "$scratch/log" >&2
        fail "failed: $*"
    }
}

# usage: snapshot FOLDER    Makes a git repository of the working tree, uncommitted changes too.
snapshot() {
    git init --quiet --initial-branch main "$1"
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --files-from - --ignore-failed-read --create | tar -C "$1" --extract
    git -C "$1" -c core.compression=0 add --all
    git -C "$1" -c user.name=test -c user.email= commit --quiet --no-verify --no-gpg-sign --message Snapshot
}

# usage: expect_sums PROGRAM BACKEND...    Runs a build of examples/add.c on each backend.
expect_sums() {
    local backend
    for backend in "${@:2}"; do
        [[ $(WEFT_DEVICE=$backend "$1") == *" on $backend:"*": 0 wrong." ]] || fail "$1 failed on $backend"
    done
}

# usage: expect_library PROGRAM FOLDER    A leftover path to another copy would hide a broken installation.
expect_library() {
    [[ $(ldd "$1") == *"libweft.so.0 => $2/"* ]] || fail "$1 does not load the library in $2"
}

# usage: use_pkg_config PREFIX BACKEND...    Builds and runs a program against the tree under PREFIX.
use_pkg_config() {
    local -x PKG_CONFIG_PATH LD_LIBRARY_PATH
    PKG_CONFIG_PATH=$(find "$1" -name weft.pc -printf %h)
    LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/pkgconfig}
    cp "$root/examples/add.c" program.c
    # As make does, xargs reads the backslash that pkg-config puts before a space.
    pkg-config --cflags --libs weft | xargs cc -std=c99 -Wall -Wextra -Wpedantic -Werror -o program program.c
    expect_library ./program "$1"
    expect_sums ./program "${@:2}"
    [[ $("$1/bin/weft" --version) == "weft $(pkg-config --modversion weft)" ]] || fail "weft.pc has another version"
}

# usage: use_cmake PREFIX BACKEND...    Likewise.
use_cmake() {
    cp -r "$here/cmake" .
    cp "$root/examples/add.c" cmake/program.c
    quietly cmake -S cmake -B cmake/build -G Ninja -Werror=dev -DCMAKE_PREFIX_PATH="$1"
    quietly cmake --build cmake/build
    expect_library cmake/build/program "$1"
    expect_sums cmake/build/program "${@:2}"
}
