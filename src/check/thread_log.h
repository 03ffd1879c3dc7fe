// Joins the accesses of a core's SIMT threads into a few footprints, for the checks between pipes, cores and streams.
#pragma once

#include <vector>

#include <boost/container/flat_map.hpp>

#include "check/block.h"
#include "check/touches.h"
#include "events/threads.h"

namespace ascsim::check {

class ThreadLog final : public events::Observer {
 public:
  explicit ThreadLog(const Block& block) : block_(block) {}

  void on_thread_access(events::ThreadAccess& event) override;

  // Whether a thread has polled since the last flush.
  [[nodiscard]] bool polled() const { return polled_; }

  // Calls visit() with what each line has touched, as if that were one instruction of the vector pipe.
  template <class Visit>
  void flush(uint64_t call, Visit visit) {
    for (auto& [key, line] : lines_) {
      events::Declaration declaration{.flow = events::Flow::opaque};
      for (const Stretch& stretch : line.kept()) {
        declaration.accesses.push_back(line.access);
        declaration.accesses.back().operand.address = stretch.begin;
        declaration.accesses.back().footprint = {stretch.bytes, stretch.count, stretch.stride};
      }
      visit(events::Instruction{{std::get<0>(key), call}, abi::Pipe::v, declaration, false});
    }
    lines_.clear();
    polled_ = false;
  }

 private:
  struct Line {
    events::Access access;
    std::vector<Stretch> stretches{};

    // Scattered accesses are left out, but for a few. That can hide a race, and cannot raise a false alarm.
    static constexpr size_t most = 64;
    [[nodiscard]] std::span<const Stretch> kept() const {
      return std::span(stretches).first(stretches.size() == most && access.space == abi::Space::gm ? 2
                                                                                                   : stretches.size());
    }
  };

  const Block& block_;
  boost::container::flat_map<std::tuple<const abi::Site*, events::Mode, abi::Space, uint32_t>, Line> lines_;
  bool polled_ = false;
};

}  // namespace ascsim::check
