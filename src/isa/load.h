// Checks each two-dimensional load, and lowers it to transfers and transposes.
#pragma once

#include "ascsim/abi/load.h"
#include "isa/square_transpose.h"
#include "isa/transfer.h"

namespace ascsim::isa {

struct LoadSink {
  TransferSink copy;
  std::function<void(const SquareTranspose&)> transpose;
};

void lower(const abi::LineLoad& load, Context& context, const LoadSink& emit);
void lower(const abi::GridLoad& load, Context& context, const LoadSink& emit);
void lower(const abi::ScaleLoad& load, Context& context, const LoadSink& emit);
void lower(const abi::SparseLoad& load, Context& context, const LoadSink& emit);

class CubeFill {
 public:
  CubeFill(const abi::CubeFill& fill, Context& context);

  [[nodiscard]] bool empty() const { return fill_.repeats == 0 || fill_.length == 0; }

  [[nodiscard]] abi::Pipe pipe() const { return in_l0() ? abi::Pipe::mte1 : abi::Pipe::mte2; }
  void declare(events::Declaration& out) const;
  void execute(Context& context) const;

 private:
  [[nodiscard]] bool in_l0() const;
  [[nodiscard]] uint32_t unit() const;
  [[nodiscard]] events::Footprint footprint() const;

  abi::CubeFill fill_;
};

}  // namespace ascsim::isa
