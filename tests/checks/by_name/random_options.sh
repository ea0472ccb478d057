#!/usr/bin/env bash
# The test of random options, for longer and on other cases: MINOLAB_SEED=7 MINOLAB_CASES=500 ./run check random_options
set -euo pipefail

export MINOLAB_SEED=${MINOLAB_SEED:-$RANDOM} MINOLAB_CASES=${MINOLAB_CASES:-250}
echo "MINOLAB_SEED=$MINOLAB_SEED MINOLAB_CASES=$MINOLAB_CASES"
build/minolab-tests "random options run*"
