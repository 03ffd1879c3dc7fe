// An instruction's declaration of the bytes that it touches. Checks read this, and never an opcode.
#pragma once

#include <algorithm>
#include <cstdint>

#include <boost/container/small_vector.hpp>

#include "ascsim/abi/base.h"
#include "events/lanes.h"

namespace ascsim::events {

// `rows` rows of `runs` runs of `run_bytes` bytes. Strides are in bytes, from start to start.
struct Footprint {
  uint64_t run_bytes = 0;
  uint64_t runs = 1;
  uint64_t run_stride = 0;
  uint64_t rows = 1;
  uint64_t row_stride = 0;
  // For a masked vector operand: a row is a repeat, a run is a block, and only lanes that are on touch anything.
  const LanePlan* lanes = nullptr;
  uint32_t lane_bits = 0;  // 0: the operand is not made of lanes, and counts as one value

  [[nodiscard]] bool dense() const { return runs == 1 && rows == 1 && lanes == nullptr; }

  // One past the last byte touched, counted from the operand's address; 0 if it touches nothing.
  [[nodiscard]] uint64_t extent() const { return dense() ? run_bytes : sparse_extent(); }

  // The size of all runs laid side by side, with room for the lanes that are off.
  [[nodiscard]] uint64_t packed_bytes() const {
    return rows * (lanes == nullptr ? runs * run_bytes : lanes->per_repeat * lane_bits / 8);
  }

  // Calls visit(offset from the operand's address, bytes, offset among the packed bytes) for all that is touched.
  template <class Visit>
  void for_each_run(Visit visit) const {
    if (run_bytes == 0 || runs == 0) return;
    for (uint64_t row = 0; row < rows; ++row) {
      if (lanes != nullptr) {
        for_each_lane_run(row, visit);
      } else if (run_stride == run_bytes) {
        visit(row * row_stride, runs * run_bytes, row * runs * run_bytes);
      } else {
        for (uint64_t run = 0; run < runs; ++run) {
          visit(row * row_stride + run * run_stride, run_bytes, (row * runs + run) * run_bytes);
        }
      }
    }
  }

 private:
  [[nodiscard]] uint64_t sparse_extent() const;

  template <class Visit>
  void for_each_lane_run(uint64_t row, Visit& visit) const {
    constexpr uint64_t block = abi::block_bytes;
    const LaneMask& mask = lanes->mask_of(row);
    const uint64_t packed = row * lanes->per_repeat * lane_bits / 8;
    for (uint64_t lane = 0, last = mask.end(); lane < last; ++lane) {
      if (!mask.test(lane)) continue;
      uint64_t byte = lane * lane_bits / 8;
      if (lanes->prefix) lane = last;
      while (lane < last && mask.test(lane)) ++lane;
      for (const uint64_t end = (lane * lane_bits + 7) / 8; byte < end;) {
        const uint64_t stop = run_stride == block ? end : std::min(end, (byte / block + 1) * block);
        visit(row * row_stride + byte / block * run_stride + byte % block, stop - byte, packed + byte);
        byte = stop;
      }
    }
  }
};

enum class Mode : uint8_t { read, write, atomic };

// What the bytes are to the instruction.
enum class Use : uint8_t {
  data,      // they take part in its flow
  address,   // read: they say where other data is
  choice,    // read: they say which data is taken, or in what order
  constant,  // written, whatever was read
  scratch,   // written, with values that the chip does not define
};

// unitFlag. Each fractal of L0C has a flag: a write waits until it is clear, and a read until it is set.
enum class Handshake : uint8_t { none, keep, flip };

struct Access {
  const char* role;  // the parameter's name in the API, such as "dst"
  Mode mode;
  abi::Operand operand;
  Footprint footprint;
  abi::Space space = abi::Space::ub;      // where the instruction needs the operand to be
  uint32_t alignment = abi::block_bytes;  // of the operand's address; a power of two
  Use use = Use::data;
  Handshake handshake = Handshake::none;

  [[nodiscard]] Access as(Use other) const {
    Access copy = *this;
    copy.use = other;
    return copy;
  }
};

// How the data written depends on the data read.
enum class Flow : uint8_t {
  fill,      // on nothing
  copy,      // the n-th byte written is the n-th byte read
  lanewise,  // the n-th lane written depends on the n-th lane of each read, and on all of a read that has no lanes
  reduce,    // the n-th lane written depends on the n-th group of consecutive lanes read
  permute,   // each byte written is some byte read, or a constant
  product,   // each result depends on a row of some reads and a column of others
  opaque,    // in some other way
};

// What decides an instruction's rate, beside its pipe and its bytes.
enum class Work : uint8_t {
  plain,
  none,  // it is no instruction of the chip, and only the checks need it
  exponential,
  root,
  division,
  accumulation,
  compression,
  block_reduction,
  repeat_reduction,
  whole_reduction,
  sorting,
  gathering,
  block_gathering,
  float_product,  // without HF32
};

struct Product;

struct Declaration {
  Flow flow = Flow::lanewise;
  Work work = Work::plain;
  uint32_t group_lanes = 0;          // of a reduction; 0: all lanes are one group
  uint64_t fill_value = 0;           // of a fill of Global Memory
  bool sets_result = false;          // it leaves something in a register that the scalar unit can read
  bool settles = false;              // the pipe's later instructions follow this one without a barrier
  const Product* product = nullptr;  // where its rows and columns are
  bool clears_unit_flags = false;
  boost::container::small_vector<Access, 6> accesses;
};

}  // namespace ascsim::events
