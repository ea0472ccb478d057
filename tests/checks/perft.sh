#!/usr/bin/env bash
# Every count that cobra-movegen publishes: guideline rules, and its second set.
set -euo pipefail

expect() {
    local count
    count=$(build/minolab perft --rules "$1" --queue "$2" --csv | tr -d '\r' | tail -n 1 | cut -d , -f 3)
    echo "$1 $2 $count"
    [[ $count == "$3" ]] || { echo "expected $3" >&2 && exit 1; }
}

while read -r queue first second; do
    expect guideline "$queue" "$first"
    expect docs/examples/srs-plus-low-spawn.toml "$queue" "$second"
done <<'END'
IIIIII 33325345 12955903
IOLJSZT 2647076135 788332817
TIOLJSZ 2785677550 908982457
ZTIOLJS 2741273038 884231722
SZTIOLJ 2740055656 822485640
JSZTIOL 2801460686 735332135
LJSZTIO 2852978763 648149538
OLJSZTI 2689379684 721407228
END
