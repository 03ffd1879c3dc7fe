// Adds the tallies of cores to those of the launch.
#include "timing/lines.h"

#include <algorithm>

namespace ascsim::timing {

void Tally::add(const Tally& other) {
  for (const auto count :
       {&Tally::loops, &Tally::loop_accesses, &Tally::vector_calls, &Tally::repeats, &Tally::chained, &Tally::copies,
        &Tally::copied_bytes, &Tally::runs, &Tally::needless_lines, &Tally::refills, &Tally::barriers}) {
    this->*count += other.*count;
  }
  port_cycles += other.port_cycles;
  if (other.copies != 0) copy_pipe = other.copy_pipe;
  if (other.barriers != 0) barrier_pipe = other.barrier_pipe;
  if (buffer == nullptr) buffer = other.buffer;
  barrier_audited |= other.barrier_audited;
  barrier_needed |= other.barrier_needed;
  polls |= other.polls;
}

uint32_t Lines::number_of(const abi::Site* site) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = numbers_.try_emplace(site, tallies_.size());
  if (is_new) tallies_.push_back({site});
  return entry->second;
}

void Lines::add(uint32_t number, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  tallies_[number].add(tally);
}

uint32_t CoreLines::find(const abi::Site* site) {
  const auto found = std::ranges::find(lines_, site, [](const Line& line) { return line.tally.site; });
  if (found != lines_.end()) return found - lines_.begin();
  lines_.push_back({all_.number_of(site), {site}});
  return lines_.size() - 1;
}

CoreLines::Line& CoreLines::numbered(uint32_t number) { return *std::ranges::find(lines_, number, &Line::number); }

void CoreLines::hand_in() {
  for (const Line& line : lines_) all_.add(line.number, line.tally);
  lines_.clear();
}

}  // namespace ascsim::timing
