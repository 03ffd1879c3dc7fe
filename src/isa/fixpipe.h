// Checks the parameters of a copy out of L0C, and cuts it into rectangles.
#pragma once

#include <functional>

#include "isa/drain.h"

namespace ascsim::isa {

struct FixpipeSink {
  std::function<void(const StageTable&)> stage;
  std::function<void(const Drain&)> drain;
  std::function<void(const ReleaseUnitFlags&)> release;
};

void lower(abi::Fixpipe fixpipe, Context& context, const FixpipeSink& emit);

void set_fixpipe_table(Context& context, const abi::Operand& table);
void set_fixpipe_batch(Context& context, abi::MatrixBatch batch);

}  // namespace ascsim::isa
