// Flags, barriers and messages between cores.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Who takes part in a flag. The values are those of modeId.
enum class FlagMode : uint8_t {
  same_kind = 0,     // every cube core of the launch, or every vector core
  vector_cores = 1,  // of one block
  whole_block = 2,   // a cube core, and all of its vector cores
  one_vector = 4,    // a cube core, and one of its vector cores
};

// A set takes effect when `pipe` has finished its work so far. A wait holds back the later work of `pipe`, and that
// of every pipe if this is the scalar one.
struct CrossFlag {
  FlagMode mode;
  Pipe pipe;
  uint32_t id;
};

ASCSIM_ENTRY void set_cross_flag(CrossFlag flag, const Site* site = here());
ASCSIM_ENTRY void wait_cross_flag(CrossFlag flag, const Site* site = here());

// Waits for every vector core of the launch, and for every cube core too unless `vector_only`. A core arrives when
// its `trigger` pipe has finished, and holds back its `held` pipe.
ASCSIM_ENTRY void sync_all(bool vector_only, Pipe trigger = Pipe::all, Pipe held = Pipe::all,
                           const Site* site = here());

inline constexpr int32_t any_peer = -1;
inline constexpr int32_t no_peer = -2;

// One end of a line between a cube core and a vector core of its block. Each channel keeps its order, and holds any
// number of messages.
struct Line {
  int32_t peer;  // on a cube core, the vector core's sub-block index; on a vector core, 0
  uint32_t channel;
};

// The message arrives when `after` has finished its work so far. With Pipe::s it follows only what the scalar unit has
// waited for, and Pipe::all is every pipe. The sender never waits.
ASCSIM_ENTRY void send(Line line, Pipe after, const void* message, uint32_t bytes, const Site* site = here());

// Holds the scalar unit until a message arrives, copies up to `bytes` of it, and returns the peer that sent it. From
// then on, a cube core's findings name the line that sent the message.
// With any_peer it returns no_peer once all vector cores have ended. Any other wait that cannot end is a deadlock.
ASCSIM_ENTRY int32_t receive(Line line, void* message, uint32_t bytes, const Site* site = here());

// Whether receive() would return a message at once. Other cores run first.
ASCSIM_ENTRY bool has_message(Line line, const Site* site = here());

// 32-bit words of Global Memory through which cores signal. The stride is in bytes.
struct Words {
  uint64_t address;
  uint64_t count = 1;
  uint64_t stride = 0;
};

// Take the digest, test the words, and then wait until they no longer have that digest. If they never can change, the
// deadlock says that the call waits for `awaited`.
ASCSIM_ENTRY uint64_t digest(Words words, const Site* site = here());
ASCSIM_ENTRY void await_change(Words words, uint64_t digest, const char* awaited, const Site* site = here());

}  // namespace ascsim::abi
