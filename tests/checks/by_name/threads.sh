#!/usr/bin/env bash
# ThreadSanitizer, with no suppressions, on each thing that runs in parallel. search/base/parallel.cpp says how it is told
# what oneTBB does.
set -euo pipefail

cmake -B build/threads --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-fsanitize=thread -g1" \
    -DMINOLAB_ISAS=none -DMINOLAB_MPI=OFF -DMINOLAB_TESTS=OFF -DMINOLAB_BENCH=OFF
cmake --build build/threads --parallel "$(nproc)" --target minolab

export TSAN_OPTIONS=halt_on_error=1
for command in "play --depth 6 --pieces 2" "analyse --queue TS --move-time 300ms" "analyse --queue TS --nodes 300k" \
    "play --rules guideline --depth 5 --pieces 1" "perft --rules guideline --queue TIOL" \
    "endure --size 10x8 --streams 64 --lines 3000" "survival --size 10x6 --method splitting --time 3s" \
    "sweep --size 10x4 --depths 1..3 --pieces 100" "arena --bot kubisme@depth=2 --bot dt20 --games 8" \
    "solve --size 5x4 --preview 0 --bot dt10@depth=2"; do
    echo "minolab $command"
    # The sanitizer of GCC 12 cannot start where the kernel randomises addresses widely.
    # shellcheck disable=SC2086  # the command is a list of words
    setarch --addr-no-randomize build/threads/minolab $command --threads 4 >/dev/null
done
