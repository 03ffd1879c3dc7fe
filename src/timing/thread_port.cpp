// Splits an access into instructions, and counts the rows and lines that each needs.
#include "timing/thread_port.h"

#include <bit>

namespace ascsim::timing {
namespace {

using abi::ThreadStep;
using chips::SimtTiming;
using Kind = ThreadStep::Kind;

constexpr uint64_t line_bytes = SimtTiming::line_bytes;

void sort(std::span<uint64_t> addresses) {
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
}

void add(std::array<double, 2>& pair, double on_hit, double on_miss) { pair = {pair[0] + on_hit, pair[1] + on_miss}; }

void raise(std::array<double, 2>& pair, double on_hit, double on_miss) {
  pair = {std::max(pair[0], on_hit), std::max(pair[1], on_miss)};
}

}  // namespace

// Assumed: each call starts with an empty data cache.
void ThreadPort::start(const events::ThreadRecorder::Call& call) {
  ub_bytes_ = call.ub_bytes;
  warps_ = (call.threads + abi::warp_threads - 1) / abi::warp_threads;
  capacity_ = std::min<uint64_t>(call.spare_ub_bytes, SimtTiming::largest_cache) / line_bytes;
  cache_.clear();
}

void ThreadPort::locate(const abi::CoreView& view) {
  ub_base_ = view.ub_base;
  stack_top_ = view.stack_top;
}

// Assumed: a line stays until as many others have come in as the cache holds, counted from its last use.
bool ThreadPort::is_cached(uint64_t line) {
  const auto [entry, is_new] = cache_.try_emplace(line);
  Use& use = entry->second;
  const bool held = !is_new && (fills_ - use.fills) * (use.visit == visit_ ? warps_ : 1) < capacity_;
  use = {held ? fills_ : ++fills_, visit_};
  if (cache_.size() > 8 * capacity_)
    std::erase_if(cache_, [this](const auto& each) { return fills_ - each.second.fills >= capacity_; });
  return held;
}

// Documented: lanes that read or write the same 8 bytes share a pass.
void ThreadPort::price_ub(const ThreadStep& step, std::span<uint64_t> offsets, uint64_t width, AccessCost& cost) const {
  const bool updates = step.kind == Kind::update;
  const bool returns = (step.traits & ThreadStep::returns) != 0;
  std::array<uint8_t, SimtTiming::banks> rows{};
  uint64_t last = UINT64_MAX;
  for (const uint64_t offset : offsets) {
    const uint64_t word = offset / SimtTiming::bank_bytes;
    if (std::exchange(last, word) != word || updates) ++rows[word % SimtTiming::banks];
  }
  const double pass = !updates ? timing_.bank_pass : returns ? timing_.ub_returning : timing_.ub_update;
  const uint64_t per_bank = SimtTiming::bank_bytes / width;
  const double least = updates ? std::max(timing_.bank_pass, pass * static_cast<double>(per_bank)) : timing_.bank_pass;
  const double cycles = std::max(timing_.bank_pass, pass * std::ranges::max(rows));
  add(cost.port, cycles, cycles);
  cost.conflicts += std::max(cycles - least, 0.0);
  if (step.kind == Kind::load || returns) raise(cost.latency, timing_.ub_latency, timing_.ub_latency);
}

// The addresses are in one line.
void ThreadPort::claim(const ThreadStep& step, std::span<const uint64_t> addresses, uint64_t width,
                       ThreadTraffic& traffic) const {
  const uint64_t line = addresses.front() / line_bytes;
  if ((step.traits & ThreadStep::returns) != 0 || width > sizeof(uint32_t))
    return traffic.claim(line, timing_.returning, static_cast<double>(addresses.size()));
  ptrdiff_t most = 0;
  for (const uint64_t address : addresses) most = std::max(most, std::ranges::count(addresses, address));
  traffic.claim(line, timing_.posted, static_cast<double>(most));
}

void ThreadPort::price_global(const ThreadStep& step, std::span<uint64_t> addresses, uint64_t width,
                              ThreadTraffic& traffic, AccessCost& cost) {
  const bool cached = step.kind != Kind::update && (step.traits & ThreadStep::uncached) == 0;
  std::array<double, 2> port{};
  uint64_t lines = 0;
  for (size_t first = 0, end = 0; first < addresses.size(); first = end, ++lines) {
    const uint64_t line = addresses[first] / line_bytes;
    while (end < addresses.size() && addresses[end] / line_bytes == line) ++end;
    const bool held = cached && is_cached(line);
    if (held && step.kind == Kind::load) {
      add(port, timing_.cached_line, timing_.cached_line);
      raise(cost.latency, timing_.cache_latency, timing_.cache_latency);
      continue;
    }
    traffic.add(line);
    ++cost.lines;
    if (step.kind == Kind::store) {
      const bool gapped = addresses[end - 1] - addresses[first] >= (end - first) * width;
      const double cycles = gapped ? timing_.gapped_line[std::countr_zero(width)] : timing_.stored_line;
      add(port, cycles, cycles);
      cost.scattered += cycles - timing_.stored_line;
      continue;
    }
    add(port, timing_.l2_line, timing_.global_line);
    if (step.kind == Kind::update) claim(step, addresses.subspan(first, end - first), width, traffic);
    if (step.kind == Kind::load || (step.traits & ThreadStep::returns) != 0)
      raise(cost.latency, timing_.l2_latency, timing_.global_latency);
  }
  const uint64_t needed = std::min(lines, (addresses.size() * width + line_bytes - 1) / line_bytes);
  cost.scattered += (step.kind == Kind::store ? timing_.stored_line : port[0] / static_cast<double>(lines)) *
                    static_cast<double>(lines - needed);
  raise(port, timing_.bank_pass, timing_.bank_pass);
  add(cost.port, port[0], port[1]);
}

AccessCost ThreadPort::price(const ThreadStep& step, const WarpStep& lanes, ThreadTraffic& traffic) {
  AccessCost cost;
  if (lanes.bytes == 0) return cost;
  const uint64_t width = std::min<uint64_t>(step.width, std::bit_floor(lanes.bytes));
  // Only the first of each are set.
  std::array<uint64_t, abi::warp_threads> in_ub;   // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<uint64_t, abi::warp_threads> global;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (uint64_t piece = 0; piece < lanes.bytes; piece += width, ++cost.instructions) {
    size_t ub_lanes = 0;
    size_t global_lanes = 0;
    for (const uint64_t address : lanes.addresses) {
      if (address - ub_base_ < ub_bytes_) {
        in_ub[ub_lanes++] = address - ub_base_ + piece;
      } else if (stack_top_ - address > abi::stack_bytes) {
        global[global_lanes++] = address + piece;
      }
    }
    sort({in_ub.data(), ub_lanes});
    sort({global.data(), global_lanes});
    if (ub_lanes != 0) price_ub(step, {in_ub.data(), ub_lanes}, width, cost);
    if (global_lanes != 0) price_global(step, {global.data(), global_lanes}, width, traffic, cost);
  }
  return cost;
}

}  // namespace ascsim::timing
