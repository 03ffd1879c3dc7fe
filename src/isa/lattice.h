// The simplest footprint of evenly spaced runs of bytes, for instructions whose flow does not depend on their order.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>

#include "events/access.h"

namespace ascsim::isa {

struct Axis {
  uint64_t count = 1;
  uint64_t stride = 0;  // bytes
};

// At most two axes may remain once those that continue another are joined to it.
inline events::Footprint lattice(uint64_t run_bytes, Axis a, Axis b = {}, Axis c = {}) {
  std::array axes{a, b, c};
  std::ranges::sort(axes, {}, &Axis::stride);
  std::array<Axis, 4> kept{Axis{run_bytes, 1}};
  size_t last = 0;
  for (const Axis& axis : axes) {
    if (axis.count == 1 || axis.stride == 0) continue;
    if (axis.stride == kept[last].count * kept[last].stride) {
      kept[last].count *= axis.count;
    } else {
      kept[++last] = axis;
    }
  }
  return {kept[0].count, kept[1].count, kept[1].stride, kept[2].count, kept[2].stride};
}

// Whether runs along two axes, of which there are not none, share a byte. Strides are multiples of `run_bytes`.
inline bool overlaps_itself(uint64_t run_bytes, Axis a, Axis b) {
  if ((a.count > 1 && a.stride < run_bytes) || (b.count > 1 && b.stride < run_bytes)) return true;
  if (a.count == 1 || b.count == 1) return false;
  const uint64_t common = std::gcd(a.stride, b.stride);
  return b.stride / common < a.count && a.stride / common < b.count;
}

}  // namespace ascsim::isa
