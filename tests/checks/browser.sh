#!/usr/bin/env bash
# Reports open in headless Chromium with no error, request or overlap, and their replays agree with `play`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

node tests/reports/check_pages.mjs build
