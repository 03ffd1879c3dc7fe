// One step of a core as it is recorded: what it costs by itself, and what it waits for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "report/profile/profile.h"

namespace ascsim::timing {

using report::Pipe;
using report::pipe_count;
using report::Stall;

constexpr size_t index(Pipe pipe) { return static_cast<size_t>(pipe); }

// Rows of runs of bytes in Global Memory.
struct Region {
  uint64_t address;
  uint64_t run_stride;
  uint64_t row_stride;
  uint32_t run_bytes;
  uint32_t runs;
  uint32_t rows;
  bool writes;
  bool bypasses_l2;
};

struct Op {
  enum class Kind : uint8_t {
    scalar,    // nothing but the scalar work before it
    barrier,   // of its pipe
    drain,     // the scalar unit waits for the `other` pipe, or for all if that is its own
    late,      // stands for ops that are known only once it has run, which are on a tape of their own
    lead,      // the call before it flips unit flags
    follow,    // the call after it trails the other pipe's lead of this round
    set,       // a flag for the `other` pipe
    wait,      // for a flag from the `other` pipe
    lock,      // waits for this round of a mutex
    unlock,    // ends it
    release,   // a round of a route between cores
    acquire,   // waits until all its senders have
    work,      // holds its pipe
    transfer,  // the same, and shares Global Memory with the other cores
  };

  // Bits of `traits`.
  static constexpr uint8_t joined = 1;     // it is a further instruction of the call before it
  static constexpr uint8_t dependent = 2;  // it starts when the pipe's earlier results have arrived
  static constexpr uint8_t continued = 4;  // the next late op of its pipe stands for the same one
  // A transfer of SIMT threads. It takes its `cycles`, and its `latency` more if L2 has none of its lines.
  static constexpr uint8_t of_threads = 64;
  // A transfer that only claims a line for atomic operations: from all cores for its `cycles`, and from its own for its
  // `latency`. Or work that waits until its core's claims have ended.
  static constexpr uint8_t atomic = 128;

  struct Token {
    uint32_t id;
    uint32_t round;
  };
  // In cycles.
  struct Effort {
    float cycles;
    float latency;
    float lost;  // the part of `cycles` that is due to `loss`
    Stall loss;
  };

  Kind kind{};
  Pipe pipe{};
  Pipe other{};
  uint8_t traits = 0;
  uint32_t line = 0;
  float scalar = 0;  // the scalar unit's cycles since the op before, up to this one's issue
  union {
    Token token;
    Effort effort{};
  };
  Region region{};

  // The first bytes, which are all that its kind needs.
  [[nodiscard]] size_t size() const {
    if (kind <= Kind::lead) return offsetof(Op, token);
    if (kind < Kind::work) return offsetof(Op, token) + sizeof(Token);
    return kind == Kind::work ? offsetof(Op, effort) + sizeof(Effort) : sizeof(Op);
  }
};

}  // namespace ascsim::timing
