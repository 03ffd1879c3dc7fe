// Runs a kernel that reports a list of integers, for tests of calls that compute no tensor.
#pragma once

#include "support/device.h"

namespace test {

using Values = std::vector<int64_t>;

// Appends to the running block's list, which starts with its length.
class Trace {
 public:
  static constexpr uint32_t words = 128;

  __aicore__ explicit Trace(GM_ADDR global) : list_((__gm__ int64_t*)global + words * block_idx) {}

  template <class... T>
  __aicore__ void operator()(T... values) {
    ((list_[++list_[0]] = static_cast<int64_t>(values)), ...);
  }

 private:
  __gm__ int64_t* list_;
};

struct Traced : Result {
  Values values;  // block by block
};

// Runs `[=](Trace& trace) {...}` on vector cores.
template <class Body>
Traced traced(Body body, uint32_t blocks = 1) {
  constexpr size_t list_bytes = Trace::words * sizeof(int64_t);
  const auto kernel = [=](GM_ADDR global) {
    Trace trace(global);
    body(trace);
  };
  Traced result{run({}, Image(blocks * list_bytes), kernel, blocks), {}};
  for (size_t list = 0; list < result.gm.size(); list += list_bytes) {
    for (int64_t i = 1; i <= result.gm.get<int64_t>(list); ++i)
      result.values.push_back(result.gm.get<int64_t>(list + 8 * i));
  }
  return result;
}

}  // namespace test
