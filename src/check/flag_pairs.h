// `unpaired-flag`: a flag that is set twice with no wait between, or that is still set when the kernel returns.
#pragma once

#include <array>
#include <vector>

#include "check/block.h"
#include "check/pipe_order.h"

namespace ascsim::check {

// It goes by program order. A pipe that merely runs ahead of the last wait is what every double-buffered loop has.
class FlagPairs final : public events::Observer {
 public:
  explicit FlagPairs(Block& block) : block_(block) {}

  using Observer::on_issue;
  void on_issue(const events::Signal& signal) override {
    if (signal.kind != events::Signal::Kind::set && signal.kind != events::Signal::Kind::wait) return;
    Count& count = counts_[flag_number(signal.flag)];
    if (count.sets + count.waits == 0) used_.push_back(signal.flag);
    if (signal.kind == events::Signal::Kind::wait) {
      ++count.waits;
      return;
    }
    if (count.sets > count.waits) report_second_set(signal, count);
    count = {count.sets + 1, count.waits, signal.site, signal.handed_over.site != nullptr};
  }
  void on_end(bool returned) override;

 private:
  struct Count {
    uint64_t sets = 0;
    uint64_t waits = 0;
    const abi::Site* set_at = nullptr;
    bool by_queue = false;
  };

  void report_second_set(const events::Signal& signal, const Count& count);

  Block& block_;
  std::array<Count, flag_count> counts_{};
  std::vector<abi::Flag> used_;
};

}  // namespace ascsim::check
