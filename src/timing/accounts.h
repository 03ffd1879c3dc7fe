// Books the time of a replay to cores, pipes and lines, and keeps the start of it as a timeline.
#pragma once

#include <array>
#include <vector>

#include "timing/chip.h"
#include "timing/op.h"

namespace ascsim::timing {

// It takes times in cycles. A core is a place among the profile's cores.
class Accounts {
 public:
  // The profile has its cores and lines already.
  Accounts(const Chip& chip, report::KernelProfile& profile);

  // The part of an instruction's time that the pipe's earlier ones do not cover. It may also be the scalar unit's own.
  void busy(uint32_t core, Pipe pipe, uint32_t line, double start, double end, bool is_instruction);

  void idle(uint32_t core, Pipe pipe, uint32_t line, Stall stall, double start, double end);

  // A part of its busy time.
  void lose(uint32_t core, Pipe pipe, uint32_t line, Stall stall, double cycles) {
    const double time = cycles * us_per_cycle_;
    profile_.cores[core].pipes[index(pipe)].stall_us[static_cast<size_t>(stall)] += time;
    profile_.lines[line].pipes[index(pipe)].stall_us[static_cast<size_t>(stall)] += time;
  }

  [[nodiscard]] report::CoreProfile& core(uint32_t core) { return profile_.cores[core]; }

  void close(double end);

 private:
  struct Track {
    size_t room;                                         // for more spans
    std::array<size_t, pipe_count> last{};               // each pipe's latest span, counted from 1
    std::array<std::vector<double>, pipe_count> load{};  // busy cycles in each bin
  };

  void add_span(const report::Span& span);
  void add_load(std::vector<double>& bins, double start, double end);
  void widen_bins();

  report::KernelProfile& profile_;
  double us_per_cycle_;
  double bin_cycles_ = 4;
  std::vector<Track> tracks_;
};

}  // namespace ascsim::timing
