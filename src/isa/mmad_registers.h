// The registers that steer Mmad.
#pragma once

namespace ascsim::isa {

struct MmadRegisters {
  bool hf32 = false;
  bool hf32_ties_away = false;
  bool row_major = false;  // the order in which fractals come out, which changes time and never values
};

}  // namespace ascsim::isa
