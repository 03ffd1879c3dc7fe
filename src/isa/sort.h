// The sorting instructions.
#pragma once

#include "ascsim/abi/sort.h"
#include "isa/context.h"

namespace ascsim::isa {

class Sort32 {
 public:
  Sort32(const abi::Sort32& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::Sort32 call_;
};

class MergeSort {
 public:
  MergeSort(const abi::MergeSort& call, Context& context);

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::v; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  abi::MergeSort call_;       // with length 0 for the lists that are not valid
  uint64_t total_bytes_ = 0;  // of one repeat
};

}  // namespace ascsim::isa
