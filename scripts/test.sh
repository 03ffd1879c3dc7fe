#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs all tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test
cmake --preset default -DASCSIM_TESTS=ON
cmake --build --preset default --parallel "$(nproc)"
ctest --preset default --parallel "$(nproc)" "$@"
