#!/usr/bin/env bash
# The check of old CPUs on a debug build, which inlines less and so leaves the linker more to mix up.
set -euo pipefail

cmake -B build/debug --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-D_GLIBCXX_ASSERTIONS \
    -DMINOLAB_WERROR=ON -DMINOLAB_MPI=OFF -DMINOLAB_TESTS=OFF -DMINOLAB_BENCH=OFF
cmake --build build/debug --parallel "$(nproc)" --target minolab
tests/checks/old_cpus.sh build/debug/minolab
