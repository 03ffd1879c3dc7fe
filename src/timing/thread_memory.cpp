// How the memory system serves SIMT threads.
#include "chips/simt_timing.h"
#include "timing/memory_system.h"

namespace ascsim::timing {

MemorySystem::Service MemorySystem::serve_threads(const Op& op, double start) {
  const L2::Result sectors = l2_.access(op.region);
  const auto touched = static_cast<double>(sectors.hits + sectors.misses);
  const double fetched = op.region.writes ? 0 : static_cast<double>(sectors.misses);
  const double alone = op.effort.cycles + op.effort.latency * fetched / touched;
  const double global = fetched + static_cast<double>(sectors.written_back) * timing_.write_cost;
  const double cached = touched * timing_.l2_efficiency / chips::simt_timing().l2_efficiency;
  const double end = std::max(
      {start + alone, cache_.take(start, cached * L2::sector_bytes), global_.take(start, global * L2::sector_bytes)});
  return {.alone = alone, .end = end, .sectors = sectors};
}

double MemorySystem::claim(uint64_t address, double start, double cycles) {
  if (atomic_lines_.size() > most_atomic_lines_) {
    std::erase_if(atomic_lines_, [&](const auto& line) { return line.second <= start; });
    most_atomic_lines_ = 2 * atomic_lines_.size() + 1024;
  }
  const uint64_t first = address / L2::line_bytes * L2::line_bytes;
  for (uint64_t line = first; line < first + L2::line_bytes; line += L2::sector_bytes) {
    double& until = atomic_lines_[line];
    until = std::max(until, start) + cycles * (line == address ? 1 : chips::simt_timing().neighbour);
  }
  return atomic_lines_[address];
}

}  // namespace ascsim::timing
