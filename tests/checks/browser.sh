#!/usr/bin/env bash
# Reports open in headless Chromium, at 390 and 1280 px, with no error, request or overlap. Their replays agree with
# `play`, and a saved figure converts to PDF.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

node tests/reports/check_pages.mjs build
