#!/usr/bin/env bash
# Includes point one way between the folders.
set -euo pipefail

# A row is a folder, then the rows above it that it may include. It may also include whatever those may.
layers='
kernels
kernels/reference           kernels
kernels/simd/intrinsics     kernels
kernels/simd                kernels/simd/intrinsics
search/base                 kernels
search/game                 search/base
search/score                search/base
search/moves                search/game search/score
search/net                  search/moves
search/searcher             search/net
search/expectimax           search/searcher
search/beam                 search/searcher
search/kubisme              search/searcher
search/focused              search/searcher
search/exact                search/searcher
search/bots                 search/expectimax search/beam search/kubisme search/focused search/exact
reports/text
reports/data                reports/text
reports/drawing             reports/data
reports/page                reports/drawing
reports/sections            reports/page
reports                     reports/sections
experiments/io              search/bots reports
experiments/system          experiments/io
experiments/statistics      experiments/io
experiments/formats         experiments/io
experiments/runner          experiments/system experiments/statistics experiments/formats
experiments/outside         experiments/system experiments/formats
experiments/player          experiments/runner experiments/outside
experiments/survival        experiments/player
experiments/exact           experiments/survival
experiments/learning        experiments/survival
experiments/regret          experiments/player
experiments/speed           experiments/survival
experiments/live/protocols  experiments/player
experiments/live/tetrinet   experiments/player
experiments/live/watch      experiments/player
experiments/live/vision     experiments/io
experiments/live/screen     experiments/player experiments/live/vision
experiments/arena           experiments/player
experiments/tuning          experiments/survival experiments/arena
experiments/claims          experiments/survival experiments/arena
experiments/cli             experiments/exact experiments/learning experiments/regret experiments/speed experiments/live/protocols experiments/live/tetrinet experiments/live/watch experiments/live/screen experiments/tuning experiments/claims
experiments/library/include/minolab
experiments/library         experiments/cli experiments/library/include/minolab
experiments                 experiments/library
python                      experiments/library/include/minolab
'

declare -A reach
while read -r folder above; do
    [[ -n $folder ]] || continue
    all=$folder
    for other in $above; do all+=" ${reach[$other]:?is not a row above $folder}"; done
    reach[$folder]=$(tr ' ' '\n' <<<"$all" | sort -u | xargs)
done <<<"$layers"

# Prints what is wrong under these folders.
faults() {
    local file line included
    while read -r file; do
        [[ -n ${reach[${file%/*}]:-} ]] || echo "$file: its folder has no row in tests/checks/includes.sh"
    done < <(find "$@" -name '*.[ch]pp' | sort)
    while IFS=: read -r file line included; do
        included=${included#*[\"<]}
        included=${included/#minolab/experiments/library/include/minolab}
        [[ " ${reach[${file%/*}]:-${included%/*}} " == *" ${included%/*} "* ]] ||
            echo "$file:$line: ${file%/*}/ may not include $included"
    done < <(grep -rnoE --include='*.[ch]pp' '^ *# *include *("|<(kernels|search|reports|experiments|minolab))[^">]*/[^">]*' "$@" | sort)
}

# The check must be able to fail: on a backward include, a sideways one, and a folder without a row.
sample=$(mktemp -d)
trap 'rm -r "$sample"' EXIT
mkdir -p "$sample"/search/{game,new}
printf '#include "%s.hpp"\n' kernels/board search/moves/ranker search/score/scoring >"$sample/search/game/a.cpp"
touch "$sample/search/new/b.hpp"
diff <(cd "$sample" && faults search) - <<'END'
search/new/b.hpp: its folder has no row in tests/checks/includes.sh
search/game/a.cpp:2: search/game/ may not include search/moves/ranker.hpp
search/game/a.cpp:3: search/game/ may not include search/score/scoring.hpp
END

found=$(faults kernels search reports experiments python)
[[ -z $found ]] || { echo "$found" >&2 && exit 1; }
