#!/usr/bin/env bash
# Fumens in both directions against the npm package tetris-fumen.
set -euo pipefail

folder=build/checks/fumen
mkdir -p "$folder"
[[ -d $folder/node_modules/tetris-fumen ]] ||
    npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts --silent tetris-fumen@1.1.3
NODE_PATH=$folder/node_modules node tests/checks/fumen.js "$folder"
