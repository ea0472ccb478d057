#!/usr/bin/env bash
# `minolab screen` plays Debian's vitetris in an xterm under Xvfb, and agrees with the game's own count of lines. It
# sends no key to another window, and stops on Ctrl-C and when the window closes.
set -euo pipefail

minolab=$PWD/build/minolab
folder=$(mktemp -d)
cd "$folder"
export HOME=$folder LANG=C TMUX=
terminal=(tmux -f /dev/null -S "$folder/tmux")
clean_up() {
    "${terminal[@]}" kill-server 2>/dev/null || true
    jobs -p | xargs --no-run-if-empty kill 2>/dev/null || true
    rm -r "$folder"
}
trap clean_up EXIT

fail() {
    echo "$*" >&2
    "${terminal[@]}" capture-pane -p >&2
    exit 1
}

await() {
    for _ in {1..200}; do
        ! "$@" >/dev/null 2>&1 || return 0
        sleep 0.1
    done
    fail "waited in vain for: $*"
}

shows() { "${terminal[@]}" capture-pane -p | grep --quiet "$1"; }
focus() { await xdotool search --onlyvisible --name "^$1\$" windowfocus --sync; }
play() { exec "$minolab" screen --window blocks --keys left=Left,right=Right,turn=Up,down=Down,drop=space "$@"; }

Xvfb -displayfd 3 -screen 0 1000x500x24 -nolisten tcp 3>display 2>/dev/null &
await test -s display
DISPLAY=:$(<display)
export DISPLAY

# The game runs in tmux only so that its count of lines can be read as text.
xterm -T blocks -geometry 80x26+0+0 -e "${terminal[@]}" new-session /usr/games/vitetris 2>/dev/null &
game=$!
xterm -T bystander -geometry 40x10+600+0 -e sh -c 'stty raw; cat >typed' 2>/dev/null &
focus blocks
for prompt in 1-Player Level "PRESS KEY"; do
    await shows "$prompt"
    xdotool key Return
    sleep 0.3
done

(play --lines 20 --time 90s --record game.json --frame frame.png)
counted=$("${terminal[@]}" capture-pane -p | grep --after-context=1 Lines | tail --lines=1 | grep --only-matching '[0-9]\{3\}' | head --lines=1)
jq --exit-status --argjson counted "$((10#$counted))" '.lines >= 20 and .lines == $counted and .misdrops <= 1' game.json >/dev/null ||
    fail "the game counts $counted lines: $(jq --compact-output '{lines, pieces, misdrops, ended}' game.json)"
"$minolab" report game.json --out game.html
[[ $(head --bytes=4 frame.png | tail --bytes=3) == PNG ]] || fail "--frame wrote no PNG"

echo "While another window has the focus"
focus bystander
(play --time 2s --json 2>waiting) | jq --exit-status '.pieces == 0' >/dev/null || fail "it played without the focus"
grep --quiet focus waiting || fail "it did not say what it waits for"
[[ ! -s typed ]] || fail "another window got keys"
xdotool key x
await test -s typed

ends_with() {
    local status=0
    wait "$player" || status=$?
    ((status == $1)) || fail "it exited with $status, and not $1"
    jq --exit-status --arg why "$2" '.ended | contains($why)' ended.json >/dev/null || fail "$(jq .ended ended.json)"
}
focus blocks
echo "Ctrl-C"
set -m # or a job in the background would ignore it
play --time 60s --json >ended.json &
player=$!
sleep 3
kill -INT "$player"
ends_with 130 interrupted

echo "The window closes"
play --time 60s --json >ended.json &
player=$!
sleep 2
kill "$game"
ends_with 0 closed
