// Flags between two pipes, and buffers that those pipes take turns on.
#pragma once

#include "ascsim/matmul/engine/request.h"

namespace ascsim::matmul {

// The flag keeps its ID until it is awaited, as a queue's does.
__aicore__ inline int32_t signal(Pipe from, Pipe to) {
  const int32_t id = abi::free_event_id({from, to}, true);
  abi::set_flag({from, to, id});
  return id;
}

__aicore__ inline void await(Pipe from, Pipe to, int32_t id) {
  abi::wait_flag({from, to, id});
  abi::release_event_id({from, to, id});
}

__aicore__ inline void order(Pipe from, Pipe to) { await(from, to, signal(from, to)); }

// One or two buffers that a producer fills and a consumer reads. Each remembers which block it holds.
class Turns {
 public:
  __aicore__ Turns(Pipe producer, Pipe consumer) : producer_(producer), consumer_(consumer) {}

  // Forgets what the buffers hold. They must be settled.
  __aicore__ void arrange(Operand first, int32_t count, int32_t bytes) {
    first_ = first;
    count_ = count;
    bytes_ = bytes;
    current_ %= count;
    holds_[0] = holds_[1] = nothing;
  }

  // Turns to the buffer for a block. True if the producer must fill it, which it then safely can.
  __aicore__ bool turn_to(int32_t row, int32_t column) {
    const int64_t block = int64_t{row} << 32 | column;
    if (holds_[current_] != block) advance();
    const bool missing = holds_[current_] != block;
    holds_[current_] = block;
    in_use_ = true;
    return missing;
  }

  __aicore__ void advance() {
    if (in_use_) flags_[current_] = signal(consumer_, producer_);
    current_ = (current_ + 1) % count_;
    take_flag(current_);
    in_use_ = true;
  }

  // Leaves no flag set, and lets the producer go on to write any of the buffers.
  __aicore__ void settle() {
    take_flag(0);
    take_flag(1);
    if (in_use_) order(consumer_, producer_);
    in_use_ = false;
  }

  [[nodiscard]] __aicore__ Operand current() const { return moved(first_, int64_t{current_} * bytes_); }

 private:
  static constexpr int32_t nothing = -1;

  __aicore__ void take_flag(int32_t buffer) {
    if (flags_[buffer] != nothing) await(consumer_, producer_, flags_[buffer]);
    flags_[buffer] = nothing;
  }

  Pipe producer_, consumer_;
  bool in_use_ = false;
  Operand first_{};
  int32_t count_ = 1, bytes_ = 0, current_ = 0;
  int64_t holds_[2] = {nothing, nothing};
  int32_t flags_[2] = {nothing, nothing};
};

}  // namespace ascsim::matmul
