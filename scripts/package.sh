#!/usr/bin/env bash
# Builds the Debian package and the wheel into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh package
cmake --preset release -DASCSIM_INTERPRETER=/usr/bin/python3 -DASCSIM_ZSH_COMPLETIONS=share/zsh/vendor-completions
cmake --build --preset release
rm -rf dist build-wheel/dist
(umask 022 && cpack --config build-release/CPackConfig.cmake -B build-release/debian)
mkdir dist
mv build-release/debian/*.deb dist/

# Beside build-release, the build has the same commands, which ccache knows.
CMAKE_CXX_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build-wheel build/venv/bin/pip wheel --no-deps -w build-wheel/dist .
# The wheel then carries fmt, Highway, SLEEF and Boost.Context, and its name says which C library it needs.
PATH=$PWD/build/venv/bin:$PATH auditwheel repair --wheel-dir dist build-wheel/dist/*.whl
ls dist/*
