#!/usr/bin/env bash
# Installs the last commit as a Debian package, as a wheel and from git, and runs examples with each, far from any
# checkout or build. It needs root, for the Debian package, which it removes again.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)

fail() { echo "try_packages.sh: $1" >&2 && exit 1; }
((EUID == 0)) || fail "installing the Debian package needs root"
if dpkg-query -W -f '${db:Status-Status}' ascsim 2>/dev/null | grep -qx installed; then
  fail "the Debian package ascsim is installed, and the trial would remove it"
fi

work=$(mktemp -d)
trap 'dpkg --purge ascsim &>/dev/null; rm -rf "$work"' EXIT
mkdir "$work/tmp"
export TMPDIR=$work/tmp CCACHE_BASEDIR=$work CMAKE_CXX_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build-wheel
export ASCSIM_CACHE_DIR=$work/cache
unset PYTHONPATH ASCSIM_PYTHON

git clone -q "$checkout" "$work/source"
"$checkout/scripts/setup.sh" package
mkdir "$work/source/build"
ln -s "$checkout/build/venv" "$work/source/build/venv"
"$work/source/scripts/package.sh"
mv "$work/source/dist" "$work/source/examples" "$work"
rm -rf "$work/source"

# try NAME BIN PYTHON: runs the examples with the commands in the folder BIN.
try() (
  cd "$(mktemp -d)"
  cp -r "$work/examples/." .
  PATH=$2:/usr/bin:/bin
  ascsim run axpy.asc
  bisheng missing_flag.asc -o racy
  status=0
  ./racy 2>findings || status=$?
  [[ $status == 66 ]] && grep -q '^missing_flag.asc:.*\[pipe-race\]$' findings || fail "$1 missed the race"
  printf '%s\n' '{"version": 1}' '{"id": "axpy", "program": "axpy.asc"}' >cases.jsonl
  ascsim batch cases.jsonl --junit junit.xml

  eval "$(ascsim env)"
  "$3" -c 'import ascsim, numpy as np
x = np.ones((8, 2048), np.float16)
assert (ascsim.load("scale")(x, factor=2.5) == 2.5).all()'
  cmake -B out >/dev/null
  make -s -C out axpy
  out/axpy
  # The folders of older toolkits.
  echo '#include "acl/acl.h"
int main() { return aclInit(nullptr); }' >host.cpp
  g++ host.cpp -I"$ASCEND_HOME_PATH/runtime/include" -L"$ASCEND_HOME_PATH/runtime/lib64" -lascendcl
  ./a.out
  echo "$1: passed"
)

apt-get install -y --no-install-recommends "$work"/dist/*.deb
try "the Debian package" /usr/bin /usr/bin/python3
dpkg --purge ascsim
[[ ! -e /usr/lib/ascsim ]] || fail "removing the Debian package left /usr/lib/ascsim"

for source in "$work"/dist/*.whl "git+file://$checkout"; do
  /usr/bin/python3 -m venv --clear "$work/venv"
  "$work/venv/bin/pip" install -q "$source"
  try "$source" "$work/venv/bin" "$work/venv/bin/python"
done
