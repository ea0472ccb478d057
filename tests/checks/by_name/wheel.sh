#!/usr/bin/env bash
# A wheel of the last commit, built by pip from its git address, passes the Python tests in a new environment, on its own
# libraries.
set -euo pipefail

scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch/venv"
pip=("$scratch/venv/bin/pip" --quiet --disable-pip-version-check)
"${pip[@]}" wheel --no-deps --wheel-dir "$scratch" "git+file://$PWD"
"${pip[@]}" install "$scratch"/minolab-*.whl pytest pandas safetensors

"$scratch/venv/bin/minolab" info --json | grep --fixed-strings '"isa"'
echo "Looking for libraries that the wheel takes from this machine, beside the runtimes of C and C++."
if ldd "$scratch"/venv/lib/python*/site-packages/minolab/{_core*.so,native/*minolab*} | grep '=>' |
    grep --invert-match --fixed-strings "$scratch/venv/" |
    grep --invert-match --extended-regexp '^\s*lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so'; then
    exit 1
fi
PYTHONDONTWRITEBYTECODE=1 "$scratch/venv/bin/pytest" --quiet
