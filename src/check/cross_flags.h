// Cross-core flags whose counter can overflow, or that are still set when the block ends.
#pragma once

#include <array>
#include <map>

#include "check/core_order.h"

namespace ascsim::check {

// Where each core of a block took its last rounds of each flag.
struct FlagWaits {
  static constexpr uint64_t counter_limit = 15;  // documented

  struct Wait {
    uint64_t round = 0;
    PipeOrder::Mark mark{};
  };
  using Ring = std::array<Wait, counter_limit + 1>;
  std::map<events::Route, std::array<Ring, events::seats>> of_route;
};

// It goes by happens-before: a receiver that nothing ties to the sender may be as slow as it likes.
class CrossFlags final : public events::Observer {
 public:
  CrossFlags(Block& block, const CoreOrder& order, const Meetings& meetings, FlagWaits& waits)
      : block_(block), order_(order), meetings_(meetings), waits_(waits) {}

  using Observer::on_execute;
  void on_execute(const events::Handoff& handoff) override;

  // Every core of the block has returned.
  void report_leftovers();

 private:
  Block& block_;
  const CoreOrder& order_;
  const Meetings& meetings_;
  FlagWaits& waits_;
};

}  // namespace ascsim::check
