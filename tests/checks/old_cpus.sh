#!/usr/bin/env bash
# One binary runs on any x86-64: emulated older CPUs pick their own ISA, refuse a newer one and give the same results.
# It tries the program that is named, or else build/minolab.
set -euo pipefail
[[ $(uname -m) == x86_64 ]] || exit 0

saved=$(mktemp)
trap 'rm -f "$saved"' EXIT

expect_isa() {
    local on_cpu=(qemu-x86_64 -cpu "$2" "$1") isa=$3 newer=$4 command status=0
    "${on_cpu[@]}" info --json | grep --fixed-strings "\"isa\": \"$isa\"" >/dev/null
    "${on_cpu[@]}" info --isa "$newer" || status=$?
    ((status == 2))
    for command in "endure --size 10x12 --bot dt20 --streams 70 --lines 3000" "play --depth 5 --pieces 5" \
        "survival --size 10x5 --deaths 50" "play --rules guideline --depth 3 --pieces 10"; do
        # shellcheck disable=SC2086  # the command is a list of words
        build/minolab $command --out "$saved" >/dev/null
        "${on_cpu[@]}" rerun "$saved"
    done
}

haswell=Haswell,-pcid,-x2apic,-tsc-deadline,-hle,-invpcid,-rtm
program=${1:-build/minolab}
expect_isa "$program" qemu64 scalar sse4.2
expect_isa "$program" Nehalem sse4.2 avx2
expect_isa "$program" $haswell avx2 avx512
# A vendor that compilers do not know, and AVX2 without the bit instructions that its kernels also use.
expect_isa build/minolab Dhyana avx2 avx512
for missing in abm bmi2 bmi1,-bmi2; do expect_isa build/minolab "$haswell,-$missing" sse4.2 avx2; done
qemu-x86_64 -cpu Nehalem build/minolab-tests '[emulated]'
