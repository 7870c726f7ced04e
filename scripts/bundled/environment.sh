# shellcheck shell=bash
# Makes the bundle's programs run on this machine, and on one device. The folder $work holds all that this takes.
# shellcheck disable=SC2034 # glibc and device_index are for check-device

bundle=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
placeholder=/tmp/prill-bundle-XXXXXX

fail() {
    echo "check-device: $2" >&2
    exit "$1"
}

# The tests' workers and the programs that they start may outlive them. All run from files in $work, and nothing else does.
end_programs() {
    local process program
    for process in /proc/[0-9]*; do
        for program in "$work"/bin/prill*; do
            [[ ! $process/exe -ef $program ]] || kill -KILL "${process#/proc/}" 2>/dev/null || true
        done
    done
}

remove_work() {
    end_programs
    rm -rf "$work" "$link"
}

# The driver is built for this machine's glibc, and the programs for the bundle's, so the newer of the two serves both.
choose_libraries() {
    local own loader known library
    own=$(getconf GNU_LIBC_VERSION 2>/dev/null) || own="glibc 0"
    loader=$(ldd "$BASH" 2>/dev/null | awk '$1 ~ /^\// { print $1 }') || own="glibc 0"
    mkdir "$work/lib"
    ln -s "$bundle"/lib/own/* "$work/lib"
    if printf '%s\n' "$(<"$bundle/lib/version")" "$own" | sort --version-sort --check=quiet; then
        glibc="this machine's $own"
        known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | grep 'libc6,') || true
        for library in "$bundle"/lib/common/*; do
            [[ $known == *$'\t'"${library##*/} "* ]] || ln -s "$library" "$work/lib"
        done
    else
        glibc="the bundle's $(<"$bundle/lib/version")"
        loader=$bundle/lib/loader
        ln -s "$bundle"/lib/{glibc,common}/* "$work/lib"
    fi
    ln -s "$loader" "$work/loader"
}

# Copies the programs, with the path of a link to $work in place of the placeholder that they were built with.
place_programs() {
    work=$(mktemp -d)
    link=$(mktemp -u $placeholder)
    ln -sT "$work" "$link" || fail 3 "the tests need to write in /tmp"
    trap remove_work EXIT
    choose_libraries
    ln -s "$bundle/data" "$work/data"
    mkdir "$work/bin"
    local program
    for program in "$bundle"/bin/*; do
        LC_ALL=C sed "s|$placeholder|$link|g" "$program" >"$work/bin/${program##*/}"
    done
    chmod +x "$work"/bin/*
    export PATH=$work/bin:$PATH
    [[ -w ${HOME:-} ]] || export HOME=$work # drivers keep compiled kernels there
    prill --version >/dev/null || fail 3 "the program does not start; if $work forbids programs, set TMPDIR"
}

# Containers often have NVIDIA's libraries without the files that name them, or outside the loader's search.
offer_drivers() {
    local folder
    for folder in /usr/local/nvidia/lib64 /usr/local/nvidia/lib; do
        [[ ! -d $folder ]] || export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder
    done
    mkdir "$work/egl" "$work/vendors"
    echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' >"$work/egl/nvidia.json"
    export __EGL_VENDOR_LIBRARY_DIRS=${__EGL_VENDOR_LIBRARY_DIRS:-$work/egl:/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d}
    cp "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd "$work/vendors" 2>/dev/null || true
    grep -qs libnvidia-opencl "$work"/vendors/* || echo libnvidia-opencl.so.1 >"$work/vendors/libnvidia-opencl.icd"
    export OCL_ICD_VENDORS=$work/vendors
    unset OCL_ICD_FILENAMES
}

# Prints each device on one line, which begins with its index.
list_devices() {
    timeout -k 1 60 prill devices 2>/dev/null | paste - - | tr -s ' \t' ' ' || true
}

without_place() {
    sed 's/^[0-9]* //; s/ (default)//; s/, [0-9.]* GiB//'
}

# Tests take the default device. So every driver but the wanted device's is hidden, and that device must then be the
# default. The argument is an index or part of a name, or empty for the best device.
choose_device() {
    local pattern=(--fixed-strings --ignore-case -e "${1:-(default)}") file default
    [[ ! $1 =~ ^[0-9]{1,2}$ ]] || pattern=(-e "^$1 ")
    offer_drivers
    devices=$(list_devices)
    [[ $devices ]] || fail 3 "there is no OpenCL device. Is its driver named in /etc/OpenCL/vendors, or in OCL_ICD_VENDORS?"
    device=$(grep -m 1 "${pattern[@]}" <<<"$devices") || fail 2 "\"$1\" is none of these devices:"$'\n'"$devices"
    mkdir "$work/vendor"
    export OCL_ICD_VENDORS=$work/vendor
    for file in "$work"/vendors/*; do
        cp -f "$file" "$work/vendor/chosen.icd"
        default=$(list_devices | grep -F '(default)') || continue
        if [[ $(without_place <<<"$default") == "$(without_place <<<"$device")" ]]; then
            # Of several devices of one kind, the default is the first.
            [[ $(grep -F "$(sed 's/^[0-9]* //; s/ (default)//' <<<"$device")" <<<"${devices// (default)/}" |
                sed -n '1s/ .*//p') == "${device%% *}" ]] || break
            device_index=${default%% *} device=$(without_place <<<"$device")
            return
        fi
    done
    fail 2 "the tests take a driver's best device, which is not this one: $device
Hide the others, with CUDA_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES or ZE_AFFINITY_MASK."
}
