// The scratch space that a function of the high-level library works in.
#pragma once

#include "ascsim/api/basic_api.h"

namespace ascsim::library {

using AscendC::LocalTensor;
using AscendC::RoundMode;
using Bytes = LocalTensor<uint8_t>;

// Pieces of this many lanes start on a block, whatever their type.
inline constexpr uint32_t lane_unit = abi::block_bytes;

// Between two steps, since the library cannot count on --cce-auto-sync.
__aicore__ inline void settle() { AscendC::PipeBarrier<PIPE_V>(); }

// What is left of the Unified Buffer, for a call that is given no scratch space.
__aicore__ inline Bytes spare() {
  Bytes rest;
  AscendC::PopStackBuffer<uint8_t, AscendC::TPosition::VECCALC>(rest);
  return rest;
}

// Lets a function work through its lanes in pieces that are as long as the space allows.
class Scratch {
 public:
  // The function needs `lane_bytes` for each lane of a piece, and `fixed_bytes` besides.
  __aicore__ Scratch(const Bytes& space, uint32_t lanes, uint32_t lane_bytes, uint32_t fixed_bytes = 0)
      : space_(space), piece_(AscendC::AlignUp(lanes, lane_unit)) {
    const uint32_t least = fixed_bytes + lane_unit * lane_bytes, size = space.GetSize();
    if (size < least) abi::fail(abi::Fault::capacity, "needs {} bytes of scratch space, and has {}", least, size);
    if (lane_bytes != 0 && piece_ > (size - fixed_bytes) / lane_bytes)
      piece_ = (size - fixed_bytes) / lane_bytes / lane_unit * lane_unit;
  }

  template <class T>
  __aicore__ LocalTensor<T> take(uint32_t lanes) {
    const LocalTensor<T> part = space_[taken_].template ReinterpretCast<T>();
    taken_ += lanes * sizeof(T);
    return part;
  }
  template <class T>
  __aicore__ LocalTensor<T> take() {
    return take<T>(piece_);
  }

  // Calls step(first lane, count) for each piece.
  template <class Step>
  __aicore__ void for_each_piece(uint32_t lanes, Step step) const {
    for (uint32_t at = 0; at < lanes; at += piece_) {
      step(at, lanes - at < piece_ ? lanes - at : piece_);
      settle();
    }
  }

 private:
  Bytes space_;
  uint32_t piece_;
  uint32_t taken_ = 0;
};

}  // namespace ascsim::library
