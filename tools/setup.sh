# The set-up that tools/quickstart, tools/test and .ci/run share. They source this file.
# shellcheck shell=bash

root=$(CDPATH='' cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=$(realpath -m "${WEFT_BUILD_DIR:-$root/build}")
read -ra compiler <<<"${CC:-cc}"

die() {
    printf '%s\n' "$@" >&2
    exit 1
}

has_command() { command -v "$1" >/dev/null; }
has_header() { "${compiler[@]}" -E - <<<"#include <$1>" &>/dev/null; }
has_library() { python3 -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "$1" &>/dev/null; }

# Whoever points the loader at other drivers has chosen them instead.
has_pocl() {
    [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || grep -qs pocl /etc/OpenCL/vendors/*.icd
}

is_debian_like() {
    has_command apt-get && grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release
}

# Prints Debian's name for each thing that is missing. It looks for the things and not for the packages, so
# that a copy from anywhere counts.
missing_packages() {
    has_command "${compiler[0]}" || echo gcc
    has_header stdio.h || echo libc6-dev
    has_command python3 || echo python3
    has_command meson || echo meson
    has_command ninja || echo ninja-build
    has_command pkg-config || echo pkg-config
    pkg-config --exists cmocka 2>/dev/null || echo libcmocka-dev
    has_header CL/cl.h || echo opencl-c-headers
    has_library libOpenCL.so.1 || echo ocl-icd-libopencl1
    has_pocl || echo pocl-opencl-icd
}

install_packages() {
    [[ $# -gt 0 ]] || return 0
    is_debian_like || die "Missing, by their Debian names: $*" \
        "Install this system's equivalents, then run this again."

    echo "Installing with apt-get: $*"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    if [[ $(id -u) -ne 0 ]]; then
        { has_command sudo && sudo true; } ||
            die "That needs root. Have this run as root, then try again:" "    apt-get install $*"
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "$@" ||
        die "apt-get could not install: $*" "Install them, then run this again."
}

install_prerequisites() {
    local missing version
    mapfile -t missing < <(missing_packages)
    install_packages "${missing[@]}"

    version=$(meson --version)
    [[ $version != 0.* ]] || die "Weft needs Meson 1.0 or newer, but $(command -v meson) is $version." \
        "Install pipx (apt-get install pipx), run this, then try again:" \
        "    pipx install meson && export PATH=\"\$HOME/.local/bin:\$PATH\""
}

# Takes Meson's -D options.
configure() {
    if [[ ! -f $build/build.ninja ]]; then
        meson setup "$@" "$build" "$root"
    elif [[ $# -gt 0 ]]; then
        meson configure "$@" "$build"
    fi
}

set_up() {
    install_prerequisites
    configure "$@"
    ninja -C "$build"
}
