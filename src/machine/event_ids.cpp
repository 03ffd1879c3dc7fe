// Explains who has taken the event IDs between a pair of pipes.
#include "machine/event_ids.h"

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim::machine {

std::string event_name(abi::Route route) {
  const auto bare = [](abi::Pipe pipe) { return name(pipe).substr(name(pipe).find('_') + 1); };
  return fmt::format("{}_{}", bare(route.producer), bare(route.consumer));
}

std::vector<report::Note> EventIds::takers(abi::Route route) const {
  std::vector<report::Note> notes;
  for (int32_t id = 0; id < abi::flag_ids; ++id) {
    if ((taken_[route_index(route)] >> id & 1) == 0) continue;
    const abi::Site* site = takers_[route_index(route)][id];
    notes.push_back({location(site), fmt::format("{} took ID {} here", site->call, id)});
  }
  return notes;
}

void EventIds::exhausted(Core& core, abi::Route route) const {
  std::vector<report::Note> notes = takers(route);
  notes.push_back({{},
                   "EnQue keeps an ID until DeQue, FreeTensor until the buffer's next AllocTensor or FreeAllEvent, and "
                   "AllocEventID until ReleaseEventID"});
  core.fail(abi::Fault::capacity,
            fmt::format("needs an event ID of {}, and all {} are taken", event_name(route), abi::flag_ids),
            std::move(notes));
}

}  // namespace ascsim::machine
