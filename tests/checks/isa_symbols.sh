#!/usr/bin/env bash
# Code built for one ISA must export nothing but its own. The linker keeps one copy of an inline function that several
# files define, and if that were the AVX-512 one, an older CPU would meet an illegal instruction.
set -euo pipefail

status=0
for folder in build/kernels/CMakeFiles/minolab_kernels_*.dir; do
    isa=$(basename "$folder" .dir)
    isa=${isa#minolab_kernels_}
    [[ $isa != scalar ]] || continue
    functions=$(find "$folder" -name '*.o' -print0 | xargs -0 nm --demangle --defined-only --extern-only | grep -E ' [TW] ')
    if grep --invert-match --fixed-strings "minolab::$isa::" <<<"$functions"; then
        echo "Those are compiled for $isa, but other code could be linked to them. Force them inline." >&2
        status=1
    fi
done
exit $status
