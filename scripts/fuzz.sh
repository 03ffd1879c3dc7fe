#!/usr/bin/env bash
# fuzz.sh [SECONDS] [TARGET...]: builds the targets of tests/fuzz/ in build-fuzz/, and runs each for 60 s or as long as
# given. Each keeps what it has learnt there, and any input that fails it.
set -euo pipefail
cd "$(dirname "$0")/.."

known=(options suppressions npy summary batch instructions)
seconds=60
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then seconds=$1 && shift; fi
targets=("$@")
((${#targets[@]})) || targets=("${known[@]}")
for target in "${targets[@]}"; do
  [[ " ${known[*]} " == *" $target "* ]] ||
    { echo "fuzz.sh: unknown target '$target'; the targets are ${known[*]}" >&2 && exit 2; }
done
scripts/setup.sh test fuzz
cmake --preset fuzz >/dev/null

python=build/venv/bin/python
export UBSAN_OPTIONS=print_stacktrace=1 PYTHONPATH=$PWD/build/python:$PWD/build-fuzz/python
status=0
for target in "${targets[@]}"; do
  folder=build-fuzz/$target
  mkdir -p "$folder/corpus"
  if [[ $target == batch ]]; then
    [[ -d build-fuzz/python/atheris ]] || $python -m pip install -q --target build-fuzz/python 'atheris==3.*'
    cmake --preset default -DASCSIM_TESTS=ON >/dev/null
    cmake --build --preset default --parallel "$(nproc)" --target _session
    command=("$python" -B tests/fuzz/batch.py)
  else
    cmake --build build-fuzz --parallel "$(nproc)" --target "$target"
    command=("build-fuzz/bin/$target")
  fi
  $python -B tests/fuzz/seeds.py "$target" "$folder/corpus"
  longest=512
  if [[ $target =~ summary|batch ]]; then longest=2048; fi
  if [[ $target == instructions ]]; then longest=256; fi
  if "${command[@]}" "$folder/corpus" -max_total_time="$seconds" -max_len=$longest -timeout=20 \
    -malloc_limit_mb=256 -artifact_prefix="$folder/" 2>"$folder/log"; then
    echo "$target: $(tail -n 1 "$folder/log")"
  else
    grep -v '^#[0-9]' "$folder/log" >&2
    echo "$target: FAILED; give the saved input to ${command[*]} to see it again"
    status=1
  fi
done
exit $status
