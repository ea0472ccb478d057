#!/usr/bin/env bash
# The Python under ruff and mypy, and nets in both directions against NumPy and the safetensors package.
set -euo pipefail

folder=build/checks/python
if [[ ! -x $folder/bin/ruff ]]; then
    python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check numpy safetensors mypy ruff
fi
export PATH=$PWD/$folder/bin:$PWD/build:$PATH PYTHONDONTWRITEBYTECODE=1
ruff check --no-cache --line-length 120 docs tests
ruff format --no-cache --line-length 120 --check docs/examples/*.py tests/checks/*.py
mypy --strict --cache-dir "$folder/mypy" docs/examples
PYTHONPATH=docs/examples python tests/checks/nets.py "$folder"
