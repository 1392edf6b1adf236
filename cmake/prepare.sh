# shellcheck shell=bash
# Installing and building, for the scripts in jobs/, tests/ and .ci/. Source it from the top folder.

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config libopenmpi-dev openmpi-bin libhdf5-dev
    zlib1g-dev libjansson-dev)
# shellcheck disable=SC2034  # for the scripts that source this one
TEST_PACKAGES=("${BUILD_PACKAGES[@]}" libcmocka-dev python3-pytest python3-h5py python3-numpy
    python3-cffi python3-matplotlib hdf5-tools groff-base dpkg-dev file procps g++)

# install_packages PACKAGE...: installs those that are missing, or names them and fails.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. Its equivalents of these are needed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if [[ $(id -u) != 0 ]]; then
        as_root=(sudo)
        if ! sudo true 2>/dev/null; then
            echo "Packages are missing. Have an administrator run:" >&2
            echo "  apt-get install ${missing[*]}" >&2
            return 1
        fi
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# build PRESET [CMAKE_OPTION...]
build() {
    cmake --preset "$@" --log-level=WARNING >&2 &&
        cmake --build --preset "$1" --parallel "$(nproc)" >&2
}

# run_tests PRESET [CTEST_OPTION...]: two at a time, since most start threads or ranks themselves.
run_tests() {
    ctest --preset "$@" --parallel 2
}

# show_skipped BUILD_FOLDER: CTest shows only the output of failures, and so not why a test was left out.
show_skipped() {
    grep -iE '^skipped' "$1/Testing/Temporary/LastTest.log" | sort -u || true
}
