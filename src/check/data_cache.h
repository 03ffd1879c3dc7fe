// `cache-coherence` within one core: its scalar data cache against everything that goes round that cache.
#pragma once

#include <array>
#include <vector>

#include "check/block.h"
#include "check/pipe_races.h"
#include "check/touch_log.h"

namespace ascsim::check {

// Documented: a private write-back cache of 32 KB in 64-byte lines, which the compiler flushes as the kernel ends.
// Assumed: each line has one place in it. The machine itself has no cache, so values are those of a coherent one.
class DataCache final : public events::Observer {
 public:
  static constexpr uint64_t line_bytes = 64;

  DataCache(Block& block, Allocations& allocations, const PipeRaces& pipes)
      : block_(block), allocations_(allocations), pipes_(pipes) {}

  using Observer::on_execute;
  void on_begin() override { on_flush(0); }
  void on_execute(const events::Instruction& instruction) override {
    if (held_.empty()) return;
    for (const events::Access& access : instruction.declaration.accesses) bypass(instruction.site, access);
  }
  void on_scalar(const events::Scalar& scalar) override;
  void on_flush(uint64_t address) override;
  void on_discard(const events::Step& step) override;

  // An access that does not go through this cache.
  void bypass(const abi::Site* site, const events::Access& access, bool by_other_core = false);

  // Another core has written these bytes, before a barrier that this one is leaving.
  void outdate(const Touch& write);
  [[nodiscard]] bool empty() const { return held_.empty(); }

  // The bytes that stores have left in the cache.
  [[nodiscard]] std::vector<Touch> dirty_bytes() const;

 private:
  struct Line {
    uint64_t begin = 0;  // 0: the place is empty
    uint64_t dirty = 0;  // one bit for each byte
    uint64_t stale = 0;
    const abi::Site* filled = nullptr;
    const abi::Site* stored = nullptr;
    const abi::Site* overwritten = nullptr;
    bool by_other_core = false;
    bool listed = false;  // in held_
  };

  Line& place_of(uint64_t address) { return lines_[address / line_bytes % lines_.size()]; }
  template <class Visit>
  void for_held_lines(const Stretch& stretch, Visit visit);
  void use(const events::Scalar& scalar, uint64_t begin, uint64_t bits, bool writes_in_flight);
  void report_stale(const events::Scalar& scalar, const Line& line, uint64_t bits);
  void report_dirty(const abi::Site* site, events::Mode mode, const Line& line, uint64_t bits);
  std::string describe(const Line& line, uint64_t bits);

  Block& block_;
  Allocations& allocations_;
  const PipeRaces& pipes_;
  std::array<Line, 512> lines_{};
  std::vector<Line*> held_;
  Range hull_;  // of the lines held
};

}  // namespace ascsim::check
