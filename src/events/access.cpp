// The extent of a footprint.
#include "events/access.h"

#include <algorithm>

namespace ascsim::events {
namespace {

uint64_t repeat_extent(const Footprint& footprint, const LaneMask& mask) {
  const uint32_t per_block = 8 * abi::block_bytes / footprint.lane_bits;
  uint64_t extent = 0;
  // With a block stride of 0 the furthest byte may belong to any block; otherwise it is the last lane's.
  for (uint32_t end = mask.end(); end > 0; --end) {
    if (!mask.test(end - 1)) continue;
    const uint64_t block = (end - 1) / per_block;
    const uint64_t bytes = (((end - 1) % per_block + 1) * footprint.lane_bits + 7) / 8;
    extent = std::max(extent, block * footprint.run_stride + bytes);
    if (footprint.run_stride != 0 || bytes == abi::block_bytes) break;
  }
  return extent;
}

}  // namespace

uint64_t Footprint::sparse_extent() const {
  if (rows == 0 || runs == 0 || run_bytes == 0) return 0;
  if (lanes == nullptr) {
    // Saturates, so that huge strides cannot wrap round into bounds.
    using Wide = unsigned __int128;
    const Wide end = Wide{rows - 1} * row_stride + Wide{runs - 1} * run_stride + run_bytes;
    return static_cast<uint64_t>(std::min<Wide>(end, uint64_t{1} << 62));
  }
  const uint64_t last = (rows - 1) * row_stride + repeat_extent(*this, lanes->last_mask);
  if (rows == 1 || lanes->mask == lanes->last_mask) return last;
  return std::max(last, (rows - 2) * row_stride + repeat_extent(*this, lanes->mask));
}

}  // namespace ascsim::events
