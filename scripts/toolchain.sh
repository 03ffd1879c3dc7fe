# shellcheck shell=bash
# Sourced, it puts on PATH the tools that scripts/setup.sh takes from conda-forge, if there are any.
toolchain=${ASCSIM_TOOLCHAIN:-${XDG_DATA_HOME:-$HOME/.local/share}/ascsim/toolchain}
if [[ -d $toolchain/conda-meta ]]; then export PATH=$toolchain/bin:$PATH; fi
