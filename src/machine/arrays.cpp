// Lays out on-chip arrays from address 0, and the entry points of abi/arrays.h.
#include "machine/arrays.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim::machine {

void Arrays::reset(const abi::Site* launch) {
  placed_.clear();
  arena_.clear();
  launch_ = launch;
}

void Arrays::place(Core& core, const abi::Array& array) {
  if (std::ranges::any_of(placed_, [&](const Placed& old) { return old.array->id == array.id; })) return;
  Core::enter(array.dynamic ? launch_ : array.site);
  // Allocators start where the dynamic array does, so it takes nothing from them.
  Arena after;
  const uint64_t bytes = array.dynamic ? core.view().dynamic_ub_bytes : array.bytes;
  placed_.push_back({&array, (array.dynamic ? after : arena_).append(core, array.space, 1, bytes, array.alignment)});
}

abi::Buffer Arrays::find(Core& core, const abi::Array& array) const {
  for (const Placed& each : placed_) {
    if (each.array->id == array.id) return each.buffer;
  }
  Core::enter(array.site);
  core.fail(abi::Fault::unsupported, "is in another source than its kernel, which ascsim does not support",
            {{{}, "declare it in the kernel, and pass a pointer"}});
}

bool Arrays::declared_at(const abi::Site* site) const {
  return std::ranges::any_of(placed_, [&](const Placed& each) { return each.buffer.site == site; });
}

void Arrays::bound(abi::Operand& operand) const {
  if (operand.buffer.site != nullptr) return;
  const bool of_peer = operand.space == abi::Space::ub0 || operand.space == abi::Space::ub1;
  for (const Placed& each : placed_) {
    if (!each.bounds || each.array->space != (of_peer ? abi::Space::ub : operand.space)) continue;
    // Nothing follows the dynamic array, so it also answers for the addresses past its end.
    if (operand.address >= each.buffer.begin && (operand.address < each.buffer.end || each.array->dynamic)) {
      operand.buffer = each.buffer;
      if (!each.array->dynamic) return;
    }
  }
}

void Arrays::share(Core& core, abi::Space space) {
  for (Placed& each : placed_) {
    if (each.array->space != space) continue;
    if (space != abi::Space::ub && space != abi::Space::fixpipe) {
      core.fail(abi::Fault::bad_parameter, fmt::format("allocates in {}, where the kernel has arrays", name(space)),
                {{location(each.buffer.site), "an array is declared here"},
                 {{}, "the two cannot be mixed in a cube core's memories; use only one of them"}});
    }
    if (each.array->dynamic && std::exchange(each.bounds, false)) {
      core.complain(report::Severity::warning, report::Kind::bad_parameter,
                    "hands out the same bytes as the kernel's dynamic array",
                    {{{}, "both start where the static arrays end; use only one of them"}});
    }
  }
}

}  // namespace ascsim::machine

namespace ascsim::abi {

using machine::Core;

void place_arrays(const ArrayList* others, const ArrayList* own) {
  Core& core = Core::current();
  machine::Arrays& arrays = core.buffers().arrays();
  for (uint64_t i = 0; others != nullptr && i < others->count; ++i) {
    if ((others->arrays[i]->space == Space::ub) == core.id().cube) arrays.place(core, *others->arrays[i]);
  }
  for (const Array* array : std::span(own->arrays, own->count)) arrays.place(core, *array);
}

uint64_t array_bounds(const Array* array) {
  Core& core = Core::current();
  const Buffer buffer = core.buffers().arrays().find(core, *array);
  return uint64_t{buffer.end} << 32 | buffer.begin;
}

uint32_t end_of_arrays(Space space, const Site* site) {
  return Core::enter(site).buffers().arrays().arena().cursor(space);
}

}  // namespace ascsim::abi
