#!/usr/bin/env bash
# The Python under ruff and mypy, and nets in both directions against NumPy and the safetensors package.
set -euo pipefail

folder=build/checks/python
mkdir -p "$folder"
export PATH=$PWD/build/venv/bin:$PWD/build:$PATH PYTHONPYCACHEPREFIX=$PWD/build/pycache
mapfile -t files < <(find python docs tests -name '*.py' -o -name '*.pyi')
ruff check --no-cache "${files[@]}"
ruff format --no-cache --check "${files[@]}"
mypy --cache-dir "$folder/mypy" python/minolab docs/examples
PYTHONPATH=docs/examples:build/python python tests/checks/nets.py "$folder"
