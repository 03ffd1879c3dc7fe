#!/usr/bin/env bash
# Installs what is missing, builds ascsim, and runs an example.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh
source scripts/toolchain.sh
[[ -f build/build.ninja ]] || cmake --preset default -DASCSIM_TESTS=OFF
cmake --build --preset default --target ascsim
build/bin/ascsim run examples/axpy.asc
