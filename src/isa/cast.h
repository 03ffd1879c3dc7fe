// The instructions that convert lanes: Cast, its fused forms, and quantization to 8 bits.
#pragma once

#include <array>

#include "ascsim/abi/convert.h"
#include "isa/conversion.h"
#include "isa/lanes.h"

namespace ascsim::isa {

class VectorCast {
 public:
  VectorCast(const abi::VectorCast& cast, Context& context);
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  LaneOperand dst_;
  std::array<LaneOperand, 2> sources_;
  size_t source_count_;
  bool scalar_in_src1_;
  LanePlan plan_;
  Conversion conversion_;
};

// As DEQSCALE, and each entry of a table, holds it.
uint64_t encode(const abi::Quantization& quantization);

class Quantize {
 public:
  Quantize(const abi::Quantize& quantize, Context& context);
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  LaneOperand dst_;
  LaneOperand src_;
  bool upper_half_;
  ScaleRegister scale_;
  LanePlan plan_;
  LanePlan dst_plan_;  // counts every byte of the destination's blocks as a lane
};

class SetQuantizationTable {
 public:
  SetQuantizationTable(const abi::SetQuantizationTable& set, Context& context);
  // Assumed: the API orders its own stores against the vector instructions around it.
  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::Operand table_;
  std::array<uint64_t, abi::quantization_lanes> entries_{};
};

}  // namespace ascsim::isa
