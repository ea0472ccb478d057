#!/usr/bin/env bash
# The Gymnasium environment trains under sb3-contrib's MaskablePPO. It downloads PyTorch, which takes gigabytes.
set -euo pipefail

folder=build/checks/ppo
[[ -d $folder ]] || build/venv/bin/python -m venv "$folder"
"$folder/bin/pip" install --quiet --disable-pip-version-check sb3-contrib
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=build/python "$folder/bin/python" tests/checks/by_name/ppo.py
