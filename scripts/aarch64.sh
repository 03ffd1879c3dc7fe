#!/usr/bin/env bash
# Cross-builds the library and its unit tests for aarch64, and runs the tests under qemu-user. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh aarch64

# The arm64 packages are only unpacked, by an apt with a state of its own, so the system gains no foreign architecture.
sysroot=$PWD/build-aarch64/sysroot
if [[ ! -d $sysroot ]]; then
  work=$PWD/build-aarch64/apt
  mkdir -p "$work"/{lists,archives}/partial
  apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$work" -o Dir::Cache="$work"
    -o Dir::State::status=/dev/null -o APT::Sandbox::User="$(id -un)")
  # One unreachable third-party source fails the update, and need not stop the download.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --download-only --no-install-recommends libboost-context-dev libfmt-dev libgtest-dev \
    libhwy-dev libsleef-dev libstdc++-12-dev nlohmann-json3-dev
  for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  # Absolute links would lead out of the folder.
  find "$work/root" -lname '/*' -print0 | while read -rd '' link; do
    ln -sfnr "$work/root$(readlink "$link")" "$link"
  done
  mv "$work/root" "$sysroot"
  rm -r "$work"
fi

cmake --preset aarch64
cmake --build --preset aarch64 --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
ctest --preset aarch64 --no-tests=error "$@"
