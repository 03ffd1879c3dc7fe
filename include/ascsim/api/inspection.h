// Marks for a profile's timeline, and watches on the Unified Buffer.
#pragma once

#include "ascsim/abi/inspection.h"
#include "ascsim/api/types.h"

namespace ascsim::api {

template <pipe_t pipe, uint32_t indices>
__aicore__ inline void mark(uint16_t index) {
  static_assert(arch != 2201 || indices == 0, "dav-2201 has no marks for its timeline; they need dav-3510");
  if (index >= indices)
    abi::fail(abi::Fault::bad_parameter, "is given the index {}, and takes 0 to {}", index, indices - 1);
  abi::mark(static_cast<abi::Pipe>(pipe), index);
}

}  // namespace ascsim::api

template <pipe_t pipe = PIPE_S>
__aicore__ inline void asc_mark_stamp(uint16_t idx) {
  ascsim::api::mark<pipe, 4096>(idx);
}
template <pipe_t pipe = PIPE_S, uint16_t idx>
__aicore__ inline void asc_mark_stamp() {
  asc_mark_stamp<pipe>(idx);
}

namespace AscendC {

template <pipe_t pipe>
__aicore__ inline void MarkStamp(uint16_t index) {
  ascsim::api::mark<pipe, 256>(index);
}
template <pipe_t pipe, uint16_t index>
__aicore__ inline void MarkStamp() {
  MarkStamp<pipe>(index);
}

struct CheckLocalMemoryIAParam {
  uint8_t enableBit = 0;
  uint32_t startAddr = 0;
  uint32_t endAddr = 0;
  bool isScalarRead = false;
  bool isScalarWrite = false;
  bool isVectorRead = false;
  bool isVectorWrite = false;
  bool isMteRead = false;
  bool isMteWrite = false;
  bool isEnable = false;
  uint32_t reserved = 0;
};

template <int arch = ascsim::api::arch>
__aicore__ inline void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& checkParams) {
  static_assert(arch == 2201, "dav-3510 has no CheckLocalMemoryIA; it needs dav-2201");
  using ascsim::abi::Watch;
  const CheckLocalMemoryIAParam& p = checkParams;
  const auto kinds = [] __aicore__(Watch::Unit unit, bool reads, bool writes) {
    return (reads ? Watch::kind(unit, false) : 0) | (writes ? Watch::kind(unit, true) : 0);
  };
  const uint8_t chosen = kinds(Watch::scalar, p.isScalarRead, p.isScalarWrite) |
                         kinds(Watch::vector, p.isVectorRead, p.isVectorWrite) |
                         kinds(Watch::mover, p.isMteRead, p.isMteWrite);
  ascsim::abi::set_watch({p.enableBit, p.startAddr, p.endAddr, p.isEnable ? chosen : uint8_t{0}});
}

}  // namespace AscendC
