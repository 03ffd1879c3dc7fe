// Cuts a multi-dimensional copy into boxes, each of which is all copied or all padding.
#pragma once

#include <functional>
#include <optional>

#include "ascsim/abi/dimension_copy.h"
#include "isa/context.h"

namespace ascsim::isa {

struct Box {
  abi::CopyEnds ends;
  events::Footprint written;
  events::Footprint read;
  std::optional<uint64_t> value;  // with one, nothing is read
  uint32_t alignment;             // of dst

  [[nodiscard]] static abi::Pipe pipe() { return abi::Pipe::mte2; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;
};

using BoxSink = std::function<void(const Box&)>;

void lower(const abi::DimensionCopy& copy, const BoxSink& emit);

}  // namespace ascsim::isa
