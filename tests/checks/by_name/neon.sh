#!/usr/bin/env bash
# The program, built for AArch64 and run under qemu, takes the NEON kernels and gives this machine's answers.
set -euo pipefail
[[ $(uname -m) != aarch64 ]] || exit 0  # there the tests themselves run on NEON

folder=$PWD/build/neon
root=$folder/root
libraries=("$root"/{,usr/}lib/aarch64-linux-gnu)

# Debian's arm64 libraries are unpacked here, which leaves the machine's own packages alone.
fetch_libraries() {
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64 -o Debug::NoLocking=true
        -o "APT::Sandbox::User=$(id -un)" -o Dir::State::status=/dev/null -o "Dir::State::Lists=$folder/lists"
        -o "Dir::Cache=$folder/cache") package
    mkdir -p "$folder"/{lists,cache/archives}/partial
    "${apt[@]}" update
    "${apt[@]}" install --download-only --yes --no-install-recommends \
        libtbb-dev libfmt-dev libtomlplusplus-dev libncurses-dev >/dev/null
    rm "$folder"/cache/archives/libc6-dev_*.deb # its headers would clash with the cross compiler's own
    for package in "$folder"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$root.part"; done
    mv "$root.part" "$root"
}
[[ -d $root ]] || fetch_libraries

# Libraries that are only headers come from this machine.
cmake -B "$folder" --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_PREFIX_PATH="$root/usr;/usr/lib/$(g++ -dumpmachine)/cmake" \
    -DCMAKE_EXE_LINKER_FLAGS="-L${libraries[0]} -L${libraries[1]} -Wl,-rpath-link,${libraries[0]}:${libraries[1]}" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-Wno-psabi -DMINOLAB_WERROR=ON \
    -DMINOLAB_MPI=OFF -DMINOLAB_X11=OFF -DMINOLAB_TESTS=OFF -DMINOLAB_BENCH=OFF
cmake --build "$folder" --parallel "$(nproc)" --target minolab

on_arm=(qemu-aarch64 -L "$root" "$folder/minolab")
"${on_arm[@]}" info --json | grep --fixed-strings '"isa": "neon"'
for command in bench "perft --rules guideline --queue TILS --spins --board ####....../###...####/####.#####" \
    "arena --bot dt20 --bot dellacherie --games 8" "play --bot mino-net --size 10x14 --depth 3 --pieces 30" \
    "play --bot mino-modern --beam-width 40 --cheese 9 --pieces 20" "train --size 4x4 --preview 0 --samples 2k"; do
    # shellcheck disable=SC2086  # the command is a list of words
    build/minolab $command --out "$folder/saved.json" >/dev/null
    "${on_arm[@]}" rerun "$folder/saved.json"
done
