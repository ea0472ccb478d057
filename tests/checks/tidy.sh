#!/usr/bin/env bash
# clang-tidy on everything that is built, tests included. The kernels are checked once for each ISA.
set -euo pipefail

sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/compile_commands.json | sort --unique |
    xargs --delimiter='\n' --max-args=1 --max-procs="$(nproc)" \
        clang-tidy -p build --quiet --config-file=.clang-tidy --extra-arg=-Wno-unknown-warning-option
