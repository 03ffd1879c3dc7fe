#!/usr/bin/env bash
# Runs a cross-section of the tests with the library built under sanitizers. Arguments choose presets: asan, tsan.
set -euo pipefail
cd "$(dirname "$0")/.."

presets=("$@")
((${#presets[@]})) || presets=(asan tsan)
for preset in "${presets[@]}"; do
  [[ $preset == [at]san ]] || { echo "sanitize.sh: unknown preset '$preset'; the presets are asan and tsan" >&2 && exit 2; }
done
scripts/setup.sh test sanitize

for preset in "${presets[@]}"; do
  # Streams, events, barriers, signals, atomics, and faults that unwind a core.
  tests=(acl_order_test_2201 core_signals_test_2201 atomic_test_3510 check_pipelines_test_2201 check_scalar_test_o2)
  filter='*'
  if [[ $preset == asan ]]; then
    tests+=(check_cores_test_2201 check_random_pipes_test_o2 check_undefined_flow_test_3510 check_ranges_test)
  else
    # Kernels that race on purpose race on the host too: those of check_cores_test, and those of the software barrier.
    filter='-SoftBarrier.*'
  fi
  cmake --preset "$preset" -DASCSIM_TESTS=ON
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "${tests[@]}"

  # Tests capture standard error, so reports go to files.
  log=$PWD/build-$preset/sanitizer.log
  rm -f "$log".*
  export {A,UB,T}SAN_OPTIONS="log_path='$log':halt_on_error=1:print_stacktrace=1"
  # The stream tests hold a kernel in a polling loop until the host copies a word to it.
  echo 'race:abi::load_uncached' >"build-$preset/races.txt"
  TSAN_OPTIONS+=":suppressions='$PWD/build-$preset/races.txt'"
  if ! GTEST_FILTER=$filter ctest --preset "$preset" --no-tests=error --tests-regex "/($(IFS='|' && echo "${tests[*]}"))\$"; then
    cat "$log".* >&2 2>/dev/null || true
    exit 1
  fi
done
