# shellcheck shell=bash
# What the scripts that make a package share. Each is called with a CMake build folder and an output folder.

packaging=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "${1:?The first argument is the build folder}")
output=$(realpath -m "${2:?The second argument is the output folder}")
version=$(<"$build/version.txt")
scratch=$(mktemp -d)
# shellcheck disable=SC2034 # The scripts that source this file use them.
readonly packaging build output version scratch
trap 'rm -rf "$scratch"' EXIT
umask 022
mkdir -p "$output"

# The Debian packages whose headers are compiled into both programs.
# shellcheck disable=SC2034
readonly header_packages=(libboost1.81-dev nlohmann-json3-dev libcli11-dev)

# stage PROGRAM PREFIX: installs a program with its documents.
stage() {
    cmake --install "$build" --component "$1" --prefix "$2" --strip >/dev/null
}

# stage_for_linux PROGRAM PREFIX: the same, with the manual page and shell completion.
stage_for_linux() {
    stage "$1" "$2"
    python3 -B "$packaging/linux/describe_commands.py" "$2/bin/$1" "$version" "$2/share"
}

# add_licence FOLDER SOURCE VERSION COPYRIGHT_FILE: records one of Debian's source packages as a part of a package.
add_licence() {
    local folder=$1 text
    mkdir -p "$folder"
    [[ -f $folder/SOURCES.txt ]] || cat >"$folder/SOURCES.txt" <<'TEXT'
This package holds code from the Debian 12 source packages below. Each has a file in this folder with its copyright
notices and licences. Where one refers to /usr/share/common-licenses/NAME, that text is in common-licenses/NAME here.
Get a source with "apt-get source NAME=VERSION", or from https://snapshot.debian.org/package/NAME/.

TEXT
    [[ ! -f $folder/$2.txt ]] || return 0
    echo "$2=$3" >>"$folder/SOURCES.txt"
    cp "$4" "$folder/$2.txt"
    for text in /usr/share/common-licenses/*; do
        if grep -qF "$text" "$4"; then
            install -D -m 644 -t "$folder/common-licenses" "$text"
        fi
    done
}

# add_installed_licences FOLDER PACKAGE...: the same, for the sources of installed packages.
add_installed_licences() {
    local binary source source_version
    dpkg-query -W -f '${Package} ${source:Package} ${source:Version}\n' "${@:2}" | sort -u -k 2,2 |
        while read -r binary source source_version; do
            add_licence "$1" "$source" "$source_version" "/usr/share/doc/$binary/copyright"
        done
}
