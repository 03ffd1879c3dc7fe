// Joins the accesses of a core's SIMT threads into a few footprints, for the checks between pipes, cores and streams.
#pragma once

#include <vector>

#include "check/block.h"
#include "check/touches.h"
#include "events/threads.h"

namespace ascsim::check {

class ThreadLog final : public events::Observer {
 public:
  explicit ThreadLog(const Block& block) : block_(block) {}

  void on_thread_access(events::ThreadAccess& event) override {
    const events::Access& access = event.access;
    if (event.polls) polled_ = true;
    if (event.line == lines_.size()) [[unlikely]]
      lines_.push_back({event.site, access});
    // A SIMT kernel has no other pipes.
    if (access.space == abi::Space::gm || (block_.core().kernel->flags & abi::simt) == 0)
      lines_[event.line].add({access.operand.address, access.footprint.run_bytes});
  }

  // Whether a thread has polled since the last flush.
  [[nodiscard]] bool polled() const { return polled_; }

  // Calls visit() with what each line has touched, as if that were one instruction of the vector pipe.
  template <class Visit>
  void flush(uint64_t call, Visit visit) {
    for (const Line& line : lines_) {
      if (line.stretches.empty()) continue;
      events::Declaration declaration{.flow = events::Flow::opaque};
      for (const Stretch& stretch : line.kept()) {
        declaration.accesses.push_back(line.access);
        declaration.accesses.back().operand.address = stretch.begin;
        declaration.accesses.back().footprint = {stretch.bytes, stretch.count, stretch.stride};
      }
      visit(events::Instruction{{line.site, call}, abi::Pipe::v, declaration, false});
    }
    lines_.clear();
    polled_ = false;
  }

 private:
  struct Line {
    const abi::Site* site;
    events::Access access;
    std::vector<Stretch> stretches{};

    void add(const Stretch& next) {
      if (stretches.size() == most) return;
      if (!stretches.empty()) {
        Stretch& last = stretches.back();
        if (last.count == 1 && last.begin + last.bytes == next.begin) return void(last.bytes += next.bytes);
        if (last.extend(next)) return;
      }
      while (stretches.size() > 1 && stretches[stretches.size() - 2].extend(stretches.back())) stretches.pop_back();
      stretches.push_back(next);
    }

    // Scattered accesses are left out, but for a few. That can hide a race, and cannot raise a false alarm.
    static constexpr size_t most = 64;
    [[nodiscard]] std::span<const Stretch> kept() const {
      return std::span(stretches).first(stretches.size() == most && access.space == abi::Space::gm ? 2
                                                                                                   : stretches.size());
    }
  };

  const Block& block_;
  std::vector<Line> lines_;
  bool polled_ = false;
};

}  // namespace ascsim::check
