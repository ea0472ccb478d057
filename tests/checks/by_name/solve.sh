#!/usr/bin/env bash
# The known optima that are too slow for the tests, without a preview. That of 5x5 is also the 13.7 of Thiery and Scherrer.
set -euo pipefail

while read -r size expected; do
    lines=$(build/minolab solve --size "$size" --preview 0 --csv | tail -n 1 | cut -d , -f 2)
    decimals=${expected#*.}
    rounded=$(LC_ALL=C printf '%.*f' "${#decimals}" "$lines")
    echo "$size $lines"
    [[ $rounded == "$expected" ]] || { echo "expected $expected" >&2 && exit 1; }
done <<'END'
4x6 21.13
5x5 13.70156
END
