// Collects buffers, and works out how much of each memory they cover.
#include "timing/buffer_map.h"

#include <algorithm>

#include "report/location_of.h"

namespace ascsim::timing {
namespace {

using abi::Space;

// A kernel may make a tensor at a new address on each trip. Further ones count as bytes without a buffer.
constexpr size_t most_buffers = 128;

}  // namespace

std::string_view short_name(Space space) {
  constexpr std::array<std::string_view, abi::space_count> names{
      "", "GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXPIPE", "SSBUF", "L0A_MX", "L0B_MX", "INDEX", "UB", "UB"};
  return names.at(static_cast<size_t>(space));
}

void BufferMap::add_core(const events::CoreInfo& core) {
  for (const Space space : {Space::ub, Space::l1, Space::l0a, Space::l0b, Space::l0c, Space::bias, Space::fixpipe}) {
    if ((space != Space::ub) == core.cube) memories_[static_cast<size_t>(space)].capacity = core.memory(space).size();
  }
}

void BufferMap::add(Space space, const abi::Buffer& buffer) {
  Memory& memory = memories_[static_cast<size_t>(space)];
  if (buffer.begin >= buffer.end || buffer.end > memory.capacity) return;
  const bool named = buffer.site != nullptr && memory.buffers.size() < most_buffers;
  abi::Buffer* neighbour = nullptr;
  for (abi::Buffer& old : memory.buffers) {
    if (old.begin <= buffer.begin && buffer.end <= old.end && (!named || old.site == buffer.site)) return;
    const bool adjoins = old.begin <= buffer.end && buffer.begin <= old.end;
    if (old.site == nullptr && (adjoins || memory.buffers.size() >= 2 * most_buffers)) neighbour = &old;
  }
  if (named || neighbour == nullptr) {
    memory.buffers.push_back({buffer.begin, buffer.end, named ? buffer.site : nullptr});
  } else {
    *neighbour = {std::min(neighbour->begin, buffer.begin), std::max(neighbour->end, buffer.end)};
  }
}

std::vector<report::MemoryProfile> BufferMap::memories() const {
  std::vector<report::MemoryProfile> profiles;
  for (size_t space = 0; space < memories_.size(); ++space) {
    if (memories_[space].capacity == 0) continue;
    report::MemoryProfile profile{std::string(short_name(static_cast<Space>(space))), memories_[space].capacity};
    std::vector<abi::Buffer> buffers = memories_[space].buffers;
    std::ranges::sort(buffers, {}, [](const abi::Buffer& buffer) { return std::pair(buffer.begin, buffer.end); });
    uint32_t covered = 0;
    for (const abi::Buffer& buffer : buffers) {
      profile.buffers.push_back({buffer.begin, buffer.end, report::location(buffer.site)});
      profile.used += std::max(buffer.end, covered) - std::max(buffer.begin, covered);
      covered = std::max(covered, buffer.end);
    }
    profiles.push_back(std::move(profile));
  }
  return profiles;
}

}  // namespace ascsim::timing
