// Works out when a transfer ends, from what L2 holds and what the other cores have asked for.
#include "timing/memory_system.h"

namespace ascsim::timing {

uint64_t needless_lines(const Region& region, uint64_t line_bytes) {
  const uint64_t within = line_bytes - 1;
  if (((region.address | region.run_stride | region.row_stride) & within) == 0) return 0;
  const uint64_t slack = -uint64_t{region.run_bytes} & within;
  uint64_t lines = 0;
  for (uint64_t row = 0; row < region.rows; ++row) {
    for (uint64_t run = 0; run < region.runs; ++run)
      lines += ((region.address + row * region.row_stride + run * region.run_stride) & within) > slack ? 1 : 0;
  }
  return lines;
}

MemorySystem::MemorySystem(const Chip& chip, double share)
    : timing_(chip.timing.memory),
      l2_(chip.model.l2),
      global_{share * chip.architecture.global_memory_rate * timing_.global_efficiency / chip.architecture.clock},
      cache_{share * chip.architecture.l2_rate * timing_.l2_efficiency / chip.architecture.clock} {}

double MemorySystem::Server::take(double start, double bytes) {
  if (bytes == 0) return start;
  busy += bytes / rate;
  return free = std::max(free, start) + bytes / rate;
}

MemorySystem::Service MemorySystem::serve(const Region& region, double start, double least) {
  const L2::Result sectors = l2_.access(region);
  const double runs = static_cast<double>(region.runs) * region.rows;
  const auto touched = static_cast<double>((sectors.hits + sectors.misses) * L2::sector_bytes);
  // A short run moves a whole sector. Those that a long one shares with its neighbours count as crossings.
  const double wanted = std::min(touched, runs * std::max<double>(region.run_bytes, L2::sector_bytes));
  const auto crossings = static_cast<double>(needless_lines(region, static_cast<uint64_t>(timing_.line_bytes)));
  const double bytes = wanted + crossings * timing_.crossing_bytes;

  // A write that L2 takes reaches Global Memory only when it is evicted.
  const double missed =
      region.writes ? (region.bypasses_l2 ? 1 : 0)
                    : std::min(static_cast<double>(sectors.misses * L2::sector_bytes) / std::max(wanted, 1.0), 1.0);
  const double request = timing_.hit_request + missed * (timing_.miss_request - timing_.hit_request);
  const double alone = std::max(least, runs * request);
  const double overhead = region.bypasses_l2 ? timing_.uncached_run_bytes : timing_.run_bytes;
  const double fetched = missed * (bytes + runs * overhead) * (region.writes ? timing_.write_cost : 1);
  double end = std::max({start + alone, cache_.take(start, bytes), global_.take(start, fetched)});
  if (sectors.written_back != 0) {
    const auto evicted = static_cast<double>(sectors.written_back * L2::sector_bytes);
    end = std::max(end, global_.take(start, evicted * timing_.write_cost));
  }
  if (region.bypasses_l2 && !region.writes) {
    constexpr size_t most_claims = 1024;
    if (claims_.size() >= most_claims) std::erase_if(claims_, [&](const auto& claim) { return claim.second <= start; });
    double& until = claims_[region.address / L2::line_bytes];
    until = std::max(start, until) + runs * timing_.same_address;
    end = std::max(end, until);
  }
  const double latency = region.writes ? timing_.write_latency
                                       : timing_.hit_latency + missed * (timing_.miss_latency - timing_.hit_latency);
  return {alone, end, latency, sectors};
}

}  // namespace ascsim::timing
