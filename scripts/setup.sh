#!/usr/bin/env bash
# Installs the Debian 12 packages that are missing. Arguments add groups to what the build needs: test, lint, bench,
# sanitize. With test, it also makes build/venv, which has the Python packages of scripts/requirements.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(binutils ccache clang-22 cmake libboost-context-dev libclang-22-dev libcli11-dev libfmt-dev libhwy-dev
  libsleef-dev llvm-22-dev ninja-build nlohmann-json3-dev)
for group in "$@"; do
  case $group in
    test) packages+=(g++ gdb libbenchmark-dev libgmock-dev libgtest-dev libomp-22-dev libopenblas-dev make
      ocl-icd-opencl-dev opencl-clhpp-headers python3-dev python3-hypothesis python3-numpy python3-pytest python3-torch
      python3-venv) ;;
    bench) packages+=(oclgrind pocl-opencl-icd) ;;
    lint) packages+=(clang-format-22 clang-tidy-22 git) ;;
    sanitize) packages+=(libclang-rt-22-dev llvm-22) ;;
    *) echo "setup.sh: unknown group '$group'; the groups are test, lint, bench and sanitize" >&2 && exit 2 ;;
  esac
done

if ! command -v dpkg-query >/dev/null; then
  echo "setup.sh: this is not Debian. Install the equivalents of: ${packages[*]}" >&2
  exit 1
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done

if ((${#missing[@]})); then
  echo "Installing: ${missing[*]}"
  as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "setup.sh: there is no sudo; install these packages as root" >&2 && exit 1; }
    as_root=(sudo)
  fi
  # One unreachable third-party source fails the update, and need not stop the install.
  "${as_root[@]}" apt-get update || true
  if ! apt-cache show clang-22 &>/dev/null; then
    echo "setup.sh: apt does not know clang-22. On Debian 12 it comes from the suite bookworm-security." >&2
    exit 1
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

# Debian installs pytest, NumPy and PyTorch for its own Python only.
if [[ " $* " == *" test "* ]] && ! cmp -s scripts/requirements.txt build/venv/requirements.txt; then
  /usr/bin/python3 -m venv --system-site-packages build/venv
  build/venv/bin/pip install -q -r scripts/requirements.txt
  cp scripts/requirements.txt build/venv/
fi
