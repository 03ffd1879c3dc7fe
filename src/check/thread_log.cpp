// Extends a line's last footprint by each access, where it can.
#include "check/thread_log.h"

namespace ascsim::check {

void ThreadLog::on_thread_access(events::ThreadAccess& event) {
  const events::Access& access = event.access;
  polled_ |= event.polls;
  // A SIMT kernel has no other pipes.
  if (access.space != abi::Space::gm && (block_.core().kernel->flags & abi::simt) != 0) return;
  const std::tuple key(event.site, access.mode, access.space, access.operand.buffer.begin);
  auto line = lines_.find(key);
  if (line == lines_.end()) line = lines_.emplace(key, Line{access}).first;
  std::vector<Stretch>& stretches = line->second.stretches;
  const Stretch next{access.operand.address, access.footprint.run_bytes};
  if (stretches.size() == Line::most || (!stretches.empty() && stretches.back().extend(next))) return;
  while (stretches.size() > 1 && stretches[stretches.size() - 2].extend(stretches.back())) stretches.pop_back();
  stretches.push_back(next);
}

}  // namespace ascsim::check
