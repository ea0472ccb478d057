#!/usr/bin/env bash
# One binary runs on any x86-64: emulated older CPUs pick their own ISA, refuse a newer one and give the same results.
set -euo pipefail
[[ $(uname -m) == x86_64 ]] || exit 0

saved=$(mktemp)
trap 'rm -f "$saved"' EXIT

expect_isa() {
    local on_cpu=(qemu-x86_64 -cpu "$1") isa=$2 newer=$3 command status=0
    "${on_cpu[@]}" build/minolab info --json | grep --fixed-strings "\"isa\": \"$isa\"" >/dev/null
    "${on_cpu[@]}" build/minolab info --isa "$newer" || status=$?
    ((status == 2))
    for command in "endure --size 10x12 --bot dt20 --streams 70 --lines 5000" "play --depth 5 --pieces 5" \
        "survival --size 10x5 --deaths 50"; do
        # shellcheck disable=SC2086  # the command is a list of words
        build/minolab $command --out "$saved" >/dev/null
        "${on_cpu[@]}" build/minolab rerun "$saved"
    done
}

expect_isa qemu64 scalar sse4.2
expect_isa Nehalem sse4.2 avx2
expect_isa Haswell,-pcid,-x2apic,-tsc-deadline,-hle,-invpcid,-rtm avx2 avx512
qemu-x86_64 -cpu Nehalem build/minolab-tests '[emulated]'
