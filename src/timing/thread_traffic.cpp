// Packs lines into regions, and picks the lines that atomic operations hold longest.
#include "timing/thread_traffic.h"

#include <algorithm>
#include <span>
#include <utility>

namespace ascsim::timing {
namespace {

constexpr uint64_t line_bytes = chips::SimtTiming::line_bytes;

// Short regions let the cores take turns in Global Memory.
constexpr size_t longest_run = 256;
constexpr size_t spread_lines = 64;
constexpr uint64_t widest_spread = 512;
constexpr size_t few_regions = 16;

constexpr size_t replayed_claims = 32;
constexpr size_t kept_claims = 4096;

// Runs of one length at one distance share a region.
std::vector<Region> exact_regions(std::span<const uint64_t> lines) {
  std::vector<Region> regions;
  for (size_t first = 0, end = 0; first < lines.size(); first = end) {
    do ++end;
    while (end < lines.size() && lines[end] == lines[end - 1] + 1 && end - first < longest_run);
    const uint64_t address = lines[first] * line_bytes;
    const auto bytes = static_cast<uint32_t>((end - first) * line_bytes);
    if (!regions.empty()) {
      Region& last = regions.back();
      if (last.runs == 1) last.run_stride = address - last.address;
      if (last.run_bytes == bytes && address == last.address + last.runs * last.run_stride &&
          uint64_t{last.runs + 1} * bytes <= longest_run * line_bytes) {
        ++last.runs;
        continue;
      }
    }
    regions.push_back({.address = address, .run_bytes = bytes, .runs = 1, .rows = 1});
  }
  return regions;
}

}  // namespace

void ThreadTraffic::pack() {
  std::ranges::sort(lines_);
  lines_.erase(std::ranges::unique(lines_).begin(), lines_.end());
  if (const std::vector<Region> exact = exact_regions(lines_); exact.size() <= few_regions + lines_.size() / 16) {
    regions_.insert(regions_.end(), exact.begin(), exact.end());
  } else {
    for (size_t first = 0; first < lines_.size(); first += spread_lines) {
      const size_t count = std::min(spread_lines, lines_.size() - first);
      const uint64_t extent = (lines_[first + count - 1] + 1 - lines_[first]) * line_bytes;
      // A stride need not be whole lines, so each run is one byte of its line.
      regions_.push_back({.address = lines_[first] * line_bytes,
                          .run_stride = std::min(extent / count, widest_spread * line_bytes),
                          .run_bytes = 1,
                          .runs = static_cast<uint32_t>(count),
                          .rows = 1});
    }
  }
  lines_.clear();
}

std::vector<Region> ThreadTraffic::take_regions() {
  pack();
  return std::exchange(regions_, {});
}

void ThreadTraffic::claim(uint64_t line, chips::SimtTiming::Turn turn, double turns) {
  if (claims_.size() == kept_claims) {
    for (const Claim& kept : take_longest_claims()) claims_[kept.line] = kept.cycles;
  }
  chips::SimtTiming::Turn& total = claims_[line];
  total.shared += turns * turn.shared;
  total.own += turns * turn.own;
}

std::vector<ThreadTraffic::Claim> ThreadTraffic::take_longest_claims() {
  std::vector<Claim> claims;
  for (const auto& [line, cycles] : std::exchange(claims_, {})) claims.push_back({line, cycles});
  std::ranges::sort(claims, {}, [](const Claim& claim) { return std::pair(-claim.cycles.shared, claim.line); });
  claims.resize(std::min(claims.size(), replayed_claims));
  return claims;
}

}  // namespace ascsim::timing
