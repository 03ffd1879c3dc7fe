// The instructions that make and use one bit for each lane: Compare, Select, and the moves of the CMPMASK register.
#pragma once

#include "ascsim/abi/compare.h"
#include "isa/lanes.h"

namespace ascsim::isa {

class VectorCompare {
 public:
  VectorCompare(const abi::VectorCompare& compare, Context& context);
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::VectorCompare compare_;
  LanePlan plan_;
};

class VectorSelect {
 public:
  VectorSelect(const abi::VectorSelect& select, Context& context);
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  [[nodiscard]] events::Access bits_access(const abi::Operand& bits) const;

  abi::VectorSelect select_;
  LaneOperand dst_;
  LanePlan plan_;
  uint32_t bits_stride_;  // bytes from one repeat's bits to the next one's
};

class MoveCmpMask {
 public:
  MoveCmpMask(const abi::MoveCmpMask& move, Context& /*context*/) : move_(move) {}
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::MoveCmpMask move_;
};

}  // namespace ascsim::isa
