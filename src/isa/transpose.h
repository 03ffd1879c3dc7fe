// The instructions that transpose and interleave.
#pragma once

#include "ascsim/abi/transpose.h"
#include "isa/context.h"

namespace ascsim::isa {

class Transpose {
 public:
  Transpose(const abi::Transpose& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  [[nodiscard]] uint64_t bytes() const { return matrices_ * rows_ * columns_ * call_.element_bytes; }

  abi::Transpose call_;
  uint64_t matrices_ = 1;
  uint64_t rows_ = 16;  // of the source
  uint64_t columns_ = 16;
  uint64_t scratch_bytes_ = 0;
};

class TransposeBlocks {
 public:
  TransposeBlocks(const abi::TransposeBlocks& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  // What all repeats touch of one list entry.
  [[nodiscard]] events::Access access(events::Mode mode, abi::Operand entry) const;

  abi::TransposeBlocks call_;
};

class Interleave {
 public:
  Interleave(const abi::Interleave& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::Interleave call_;
  size_t sources_;
  uint64_t src_bytes_;  // of each
  uint64_t dst_bytes_;
};

}  // namespace ascsim::isa
