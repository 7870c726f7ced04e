# shellcheck shell=bash
# The set-up that the other scripts share. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# The scripts that make checking builds name a folder and an option of their own.
build=${PRILL_BUILD:-$root/build}

program_packages=(gcc libc6-dev pkg-config ocl-icd-opencl-dev libyaml-dev libcsv-dev libjansson-dev librandom123-dev
    libxxhash-dev libgmp-dev libassimp-dev zlib1g-dev libexpat1-dev libhdf5-dev)
viewer_packages=(libglfw3-dev libglew-dev libegl-dev libstb-dev libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core)
# shellcheck disable=SC2034 # the scripts that test and lint prill-mpi use this
mpi_packages=(libopenmpi-dev openmpi-bin libtrilinos-zoltan-dev)
# What the Python package and its examples import.
# shellcheck disable=SC2034 # the scripts that test it use this
python_packages=(python3-numpy python3-tqdm python3-scipy python3-matplotlib)

say() {
    echo "prill: $*" >&2
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this system has no apt; it needs its own equivalents of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    as_root apt-get update -qq >&2 </dev/null
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Prints the Debian package that a file came from, or fails. Only its name is matched, since /lib is also /usr/lib.
package_of() {
    dpkg-query --search "*/$(basename "$(realpath "$1")")" 2>/dev/null | sed -n '1s/:.*//p'
}

# Copies a Debian package's copyright file into a folder, under the package's name and version.
copy_licence() {
    install -D --mode 644 "/usr/share/doc/$1/copyright" \
        "$2/$(dpkg-query --show --showformat '${Package}_${Version}\n' "$1" | sed -n '1s/:/-/;1p')"
}

# Makes a virtual environment in a folder, with the packages that a file pins, unless it already has them.
install_python_packages() {
    local folder=$1 pins=$2
    cmp -s "$pins" "$folder/${pins##*/}" && return
    say "installing $(xargs <"$pins") in $folder"
    python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check --requirement "$pins" >&2
    cp "$pins" "$folder/"
}

# Installs what the program needs and any other packages that are named, then configures the build.
configure() {
    install_packages make cmake "${program_packages[@]}" "${viewer_packages[@]}" "$@"
    cmake -S "$root" -B "$build" ${PRILL_CHECKING:+"-D$PRILL_CHECKING=ON" -DCMAKE_BUILD_TYPE=None} --log-level=WARNING >/dev/null
}

build_target() {
    say "building $1"
    cmake --build "$build" --parallel "$(nproc)" --target "$1" >"$build/build.log" || {
        cat "$build/build.log" >&2
        return 1
    }
}

# Builds the program and the libraries, and gives them the CPU as an OpenCL device where there is no other.
build_program() {
    build_target prill_product
    [[ $("$build/prill" devices 2>/dev/null) ]] || install_packages pocl-opencl-icd
}
