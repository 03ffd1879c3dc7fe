#!/usr/bin/env bash
# Installs what the build needs and lacks: from apt, or from conda-forge where apt has no Clang 22 or ASCSIM_TOOLCHAIN
# names a folder for it. Arguments add groups. With python, package or test, it also makes build/venv, which has the
# Python packages of scripts/requirements.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/toolchain.sh

fail() { echo "setup.sh: $2" >&2 && exit "$1"; }

packages=(binutils ccache clang-22 cmake libboost-context-dev libclang-22-dev libcli11-dev libfmt-dev libhwy-dev
  libsleef-dev llvm-22-dev ninja-build nlohmann-json3-dev)
conda_packages=(ccache clangdev=22 cli11 cmake fmt=9 libboost-devel libhwy libiconv ninja nlohmann_json sleef)
python_packages=(python3-dev python3-numpy python3-venv)
python=
apt_only=
for group in "$@"; do
  case $group in
    python) packages+=("${python_packages[@]}") conda_packages+=(ml_dtypes numpy python=3.12) ;;
    package) packages+=("${python_packages[@]}" dpkg-dev file g++ git make) ;;
    test) packages+=("${python_packages[@]}" chromium clangd-22 g++ gdb iproute2 libbenchmark-dev libgmock-dev
      libgtest-dev libomp-22-dev libopenblas-dev make ocl-icd-opencl-dev opencl-clhpp-headers python3-hypothesis
      python3-pytest python3-torch zsh) ;;
    bench) packages+=(oclgrind pocl-opencl-icd) ;;
    lint) packages+=(clang-format-22 clang-tidy-22 git) ;;
    sanitize) packages+=(libclang-rt-22-dev llvm-22) ;;
    fuzz) packages+=(libclang-rt-22-dev lld-22 llvm-22) ;;
    aarch64) packages+=(lld-22 qemu-user) ;;
    *) fail 2 "unknown group '$group'; the groups are python, package, test, lint, bench, sanitize, fuzz and aarch64" ;;
  esac
  # Debian installs pytest, NumPy and PyTorch for its own Python only.
  if [[ $group =~ ^(python|package|test)$ ]]; then python=/usr/bin/python3; fi
  [[ $group == python ]] || apt_only=$group
done

from_conda() {
  [[ -z $apt_only ]] || fail 1 "the group $apt_only needs Clang 22 from apt, as on Debian 12 with bookworm-security"
  python=${python:+$toolchain/bin/python3}
  local package conda action=create missing=()
  for package in "${conda_packages[@]}"; do
    compgen -G "$toolchain/conda-meta/${package%=*}-[0-9]*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  conda=$(type -P micromamba || type -P mamba || type -P conda) ||
    fail 1 "Clang 22 must come from conda-forge here; install micromamba, mamba or conda, and run this again"
  if [[ -d $toolchain/conda-meta ]]; then action=install; fi
  echo "Installing from conda-forge into $toolchain: ${missing[*]}"
  "$conda" "$action" --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge "${conda_packages[@]}"
}

from_apt() {
  local package missing=() as_root=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail 1 "there is no sudo; set ASCSIM_TOOLCHAIN to a new folder to use conda-forge, or install as root: ${missing[*]}"
    as_root=(sudo)
  fi
  # One unreachable third-party source fails the update, and need not stop the install.
  "${as_root[@]}" apt-get update || true
  if apt-cache show clang-22 &>/dev/null; then
    echo "Installing: ${missing[*]}"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
  else
    from_conda
  fi
}

[[ $toolchain == /* ]] || fail 2 "the toolchain's folder must be an absolute path, and is '$toolchain'"
if [[ -n ${ASCSIM_TOOLCHAIN:-} || -d $toolchain/conda-meta ]] || ! command -v apt-get >/dev/null; then
  from_conda
else
  from_apt
fi

if [[ -n $python ]] && ! cmp -s scripts/requirements.txt build/venv/requirements.txt; then
  "$python" -m venv --system-site-packages build/venv
  build/venv/bin/pip install -q -r scripts/requirements.txt
  cp scripts/requirements.txt build/venv/
fi
