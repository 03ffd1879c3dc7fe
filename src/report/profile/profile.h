// What the timing model predicts for one launch: the record that every view of a profile is made from.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/finding.h"

namespace ascsim::report {

enum class Pipe : uint8_t { scalar, vector, cube, mte1, mte2, mte3, fixpipe };
inline constexpr size_t pipe_count = 7;

constexpr std::string_view name(Pipe pipe) {
  return std::array{"scalar", "vector", "cube", "mte1", "mte2", "mte3", "fixpipe"}.at(static_cast<size_t>(pipe));
}

// Why a pipe loses time.
enum class Stall : uint8_t {
  // While it is idle.
  issue,       // the scalar unit has not issued its next instruction
  flag,        // it waits for a flag or a mutex from another pipe
  barrier,     // the scalar unit waits for every pipe
  result,      // the scalar unit waits for data that a pipe is working on
  queue_full,  // the scalar unit waits for room in a pipe's queue
  unit_flag,   // Mmad and Fixpipe wait for each other
  other_core,  // it waits for a flag, barrier or message from another core
  // While it is busy.
  latency,        // nothing else is under way while an instruction's results arrive
  bank_conflict,  // in the Unified Buffer
  bandwidth,      // other cores are using Global Memory or L2
  divergence,     // the threads of a warp go different ways
  coalescing,     // the threads of a warp touch scattered addresses
  contention,     // atomic operations on one line of Global Memory take turns
};
inline constexpr size_t stall_count = 13;

constexpr bool counts_as_busy(Stall stall) { return stall >= Stall::latency; }

constexpr std::string_view name(Stall stall) {
  return std::array{"issue",   "flag",          "barrier",   "result",     "queue_full", "unit_flag", "other_core",
                    "latency", "bank_conflict", "bandwidth", "divergence", "coalescing", "contention"}
      .at(static_cast<size_t>(stall));
}

// A pipe is busy while any of its instructions is under way.
struct PipeUse {
  uint64_t instructions = 0;
  double busy_us = 0;
  std::array<double, stall_count> stall_us{};
};
using PipeUses = std::array<PipeUse, pipe_count>;

// What one pipe reads and writes of one memory.
struct Traffic {
  Pipe pipe{};
  std::string memory;  // GM, UB, L1, L0A, L0B, L0C, BIAS, FIXPIPE, SSBUF, L0A_MX, L0B_MX or INDEX
  uint64_t read_bytes = 0;
  uint64_t written_bytes = 0;
};

// In bytes of whole sectors.
struct CacheUse {
  uint64_t read_hits = 0;
  uint64_t read_misses = 0;
  uint64_t write_hits = 0;
  uint64_t write_misses = 0;
};

// One of the chip's cores, over all the blocks that it runs.
struct CoreProfile {
  CoreName name;
  int64_t blocks = 0;
  double time_us = 0;       // from the start to the end of each block
  uint64_t operations = 0;  // one for each lane of vector arithmetic, and two for each term of a matrix product
  PipeUses pipes{};
  std::vector<Traffic> traffic{};
  CacheUse l2{};
};

// Summed over all cores. The scalar work that leads up to a call counts at that call's line.
struct LineProfile {
  Location location;
  std::string call;  // the API function; empty for the user's own code
  PipeUses pipes{};
};

struct BufferProfile {
  uint32_t begin = 0;
  uint32_t end = 0;
  Location location{};  // of the allocation; none for bytes that only raw pointers reach
};

// An on-chip memory of the first block's cube core, or of its first vector core. Buffers may overlap.
struct MemoryProfile {
  std::string name;  // as in Traffic
  uint32_t capacity = 0;
  uint32_t used = 0;
  std::vector<BufferProfile> buffers{};
};

// A pipe at work, or idle for a reason. Times count from the start of the launch.
struct Span {
  double start_us = 0;
  float duration_us = 0;
  uint32_t line = 0;  // among the kernel's lines
  uint16_t core = 0;  // among its cores
  Pipe pipe{};
  bool idle = false;
  Stall stall{};  // if it is idle
};

struct Timeline {
  static constexpr size_t most_spans = 60'000;
  static constexpr size_t bins = 256;

  // Each core gets an equal share of `most_spans`, for the start of its run.
  std::vector<Span> spans;
  uint64_t dropped_spans = 0;

  // The whole run, coarsely: for each core and pipe, the busy share of each bin. Empty for a pipe that is not used.
  double bin_us = 0;
  std::vector<std::array<std::vector<float>, pipe_count>> load;
};

struct Advice {
  std::string kind;  // such as scalar-loop
  Location location;
  std::string message;
  std::string fix;
  double gain_us = 0;  // if this alone is changed
};

// The most that the whole chip can do in a microsecond, for the types that the kernel computes in.
struct Peaks {
  double vector_operations = 0;
  double cube_operations = 0;
  double global_memory_bytes = 0;
  double l2_bytes = 0;
};

struct KernelProfile {
  std::string name;
  Location location;
  std::string model;     // such as Ascend910B1
  int architecture = 0;  // 2201 or 3510
  double clock_mhz = 0;
  int64_t blocks = 0;
  uint32_t cube_cores = 0;  // that the chip has
  uint32_t vector_cores = 0;
  Peaks peaks;

  double start_us = 0;     // the launches before it, one after another
  double duration_us = 0;  // as the vendor's profiler gives Task Duration
  double launch_us = 0;    // the part of that before the first core starts
  double memory_us = 0;    // how long Global Memory or L2 is at work, whichever is longer
  std::string bottleneck;  // a pipe's name, or memory, or launch

  std::vector<CoreProfile> cores;  // those that run a block: cube cores, and then vector cores
  std::vector<LineProfile> lines;
  std::vector<MemoryProfile> memories;
  Timeline timeline;
  std::vector<Advice> advice;      // the greatest gain first
  std::vector<std::string> notes;  // what the prediction leaves out of this launch
};

}  // namespace ascsim::report
