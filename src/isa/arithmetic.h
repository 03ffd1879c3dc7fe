// The instructions that compute each lane from the same lane of their sources.
#pragma once

#include <array>

#include "ascsim/abi/arithmetic.h"
#include "isa/calculation.h"
#include "isa/chain.h"
#include "isa/lanes.h"

namespace ascsim::isa {

class Arithmetic {
 public:
  Arithmetic(const abi::Arithmetic& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
  bool join(Chain& chain, const Context& context) const;

 private:
  void add_input(const abi::Arithmetic::Source& source, const char* role);
  void add_tensor(const abi::VectorOperand& where, abi::Type type, const char* role);
  [[nodiscard]] events::Work work() const;
  void check_shift(const Context& context);
  void check_overlaps(const abi::Arithmetic& call, Context& context) const;
  [[nodiscard]] Calculation calculation(const Context& context) const;
  bool run_in_place(const Context& context, const Calculation& calculation) const;

  Calculation::Request request_;
  LaneOperand dst_;
  LanePlan plan_;
  std::array<LaneOperand, max_lane_sources> tensors_;
  std::array<const char*, max_lane_sources> roles_{};
  size_t tensor_count_ = 0;
  // The input that has one value for all lanes, if any has.
  abi::Arithmetic::Source constant_;
  const char* constant_role_ = nullptr;
  size_t constant_input_ = 0;
};

class LongMultiply {
 public:
  LongMultiply(const abi::LongMultiply& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::LongMultiply call_;
  LanePlan plan_;
};

class Sequence {
 public:
  Sequence(const abi::Sequence& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  void write_repeat(uint32_t repeat, RepeatBuffer& out) const;

  abi::Type type_;
  uint64_t first_;
  LaneOperand dst_;
  LanePlan plan_;
  ControlRegister control_;
};

}  // namespace ascsim::isa
