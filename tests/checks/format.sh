#!/usr/bin/env bash
# The layout of the C++, and the shell scripts.
set -euo pipefail

find kernels search experiments reports bench python tests docs -name '*.[ch]pp' -print0 | xargs -0 clang-format --dry-run --Werror
find reports tests -name '*.sh' -print0 | xargs -0 shellcheck --external-sources run .ci/run
shellcheck --shell=bash experiments/package/completion.bash
