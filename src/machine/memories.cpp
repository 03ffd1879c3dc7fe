// Checks each access against its memory, its buffer or its allocation.
#include "machine/memories.h"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "machine/location.h"

namespace ascsim::machine {
namespace {

using abi::Space;
using events::Access;
using report::Kind;
using Effect = Violation::Effect;

// Kernels work on a handful of allocations; these spare them the shared table's lock.
constexpr size_t recent_allocations = 16;

// An address further than this from every allocation is not explained as an overrun of one.
constexpr uint64_t overrun_reach = uint64_t{1} << 20;

std::string_view verb(const Access& access) { return events::verb(access.mode); }

// " (dst)" for an instruction's operand, and nothing for a scalar access.
std::string role(const Access& access) { return *access.role == '\0' ? "" : fmt::format(" ({})", access.role); }

// A wild address may have any 64 bits, so distances from it need more.
using Distance = __int128;

// Where [begin, end) leaves something of `size` bytes, with both counted from its start.
std::string overrun(Distance begin, Distance end, uint64_t size) {
  if (begin < 0) return fmt::format("{} bytes before the start", -begin);
  return fmt::format("{} bytes past the end", end - size);
}

// Instructions pad what they put here to whole fractals, or squares of them, and kernels often declare less.
bool feeds_mmad(Space space) {
  return space == Space::l0a || space == Space::l0b || space == Space::l0c || space == Space::bias;
}

report::Note origin(const Allocation& allocation) {
  return {location(allocation.site),
          fmt::format("the {}-byte allocation comes from {}", allocation.bytes, allocation.site->call)};
}

}  // namespace

void Memories::reset(const chips::Architecture& architecture, bool cube) {
  for (size_t space = 0; space < abi::space_count; ++space) reach_[space] = &own_[space];
  const auto provide = [&](Space space, uint32_t capacity) {
    OnChip& memory = on_chip(space);
    const size_t pages = capacity == 0 ? 0 : (capacity + abi::repeat_bytes) / sizeof(Page) + 1;
    if (pages > memory.pages.size()) {
      memory.pages.resize(pages);
      memory.dirty = pages * sizeof(Page);
    }
    if (memory.dirty != 0) std::memset(memory.pages.data(), static_cast<int>(poison), memory.dirty);
    memory.dirty = memory.owned = 0;
    memory.capacity = capacity;
  };
  provide(Space::ub, cube ? 0 : architecture.ub);
  for (const auto& [space, capacity] : {std::pair(Space::l1, architecture.l1),
                                        {Space::l0a, architecture.l0a},
                                        {Space::l0b, architecture.l0b},
                                        {Space::l0c, architecture.l0c},
                                        {Space::bias, architecture.bias},
                                        {Space::fixpipe, architecture.fixpipe},
                                        {Space::ssbuf, architecture.ssbuf},
                                        {Space::l0a_scale, architecture.l0_scale},
                                        {Space::l0b_scale, architecture.l0_scale},
                                        {Space::sparse_index, architecture.sparse_index}}) {
    provide(space, cube ? capacity : 0);
  }
}

uintptr_t Memories::base(Space space) const { return reinterpret_cast<uintptr_t>(on_chip(space).pages.data()); }

const Allocation* Memories::allocation(uintptr_t address) {
  // The newest first: the list is never cut, as raw accesses may still hold a window on any of them.
  const size_t oldest = recent_.size() - std::min(recent_.size(), recent_allocations);
  for (size_t i = recent_.size(); i-- > oldest;) {
    if (address - recent_[i]->begin < recent_[i]->padded_bytes) return recent_[i].get();
  }
  GlobalMemory::Handle found = global_.find(address, lease_);
  if (found == nullptr) return nullptr;
  std::erase(recent_, found);
  return recent_.emplace_back(std::move(found)).get();
}

bool Memories::admit(const Access& access) {
  const uint64_t extent = access.footprint.extent();
  if (extent == 0) return true;
  const abi::Operand& operand = access.operand;
  if (operand.space != access.space || (operand.address & (access.alignment - 1)) != 0) return false;
  const uint64_t end = operand.address + extent;
  const bool writes = access.mode != events::Mode::read;
  if (operand.space == Space::gm) {
    const Allocation* found = allocation(operand.address);
    return found != nullptr && end <= found->begin + found->bytes && !(writes && found->read_only);
  }
  OnChip& memory = on_chip(operand.space);
  if (operand.address >= memory.capacity || end > memory.capacity) return false;
  const bool inside =
      operand.buffer.site == nullptr || (operand.address >= operand.buffer.begin && end <= operand.buffer.end);
  if (writes) memory.dirty = std::max(memory.dirty, end);
  if (writes && inside) memory.owned = std::max(memory.owned, end);
  return inside;
}

events::Leeway Memories::around(const Access& access) {
  const abi::Operand& operand = access.operand;
  if (access.space == Space::gm) {
    const Allocation* found = allocation(operand.address);
    return {found->begin, found->begin + found->bytes};
  }
  OnChip& memory = on_chip(access.space);
  events::Leeway range{0, memory.capacity};
  if (operand.buffer.site != nullptr) range = {operand.buffer.begin, std::min(operand.buffer.end, memory.capacity)};
  // An overrun that does not stop the core is legal nowhere.
  if (operand.address < range.begin || operand.address >= range.end) range = {operand.address, operand.address};
  if (access.mode != events::Mode::read) memory.dirty = std::max(memory.dirty, range.end);
  return range;
}

Violation Memories::violation(const Access& access, bool nothing_behind) {
  const abi::Operand& operand = access.operand;
  if (operand.space == Space::none) {
    return {Effect::stops, Kind::bad_parameter,
            fmt::format("{} a tensor{} that was never given memory", verb(access), role(access))};
  }
  if (operand.space != access.space) {
    return {Effect::stops, Kind::bad_parameter,
            fmt::format("{} a tensor{} in {}, and needs one in {}", verb(access), role(access), name(operand.space),
                        name(access.space))};
  }
  if (operand.address % access.alignment != 0) {
    const std::string place = operand.space == Space::gm
                                  ? "Global Memory"
                                  : fmt::format("byte {} of {}", operand.address, name(operand.space));
    return {Effect::stops, Kind::misaligned,
            fmt::format("{} {}{}, {} bytes off the {}-byte alignment that it needs", verb(access), place, role(access),
                        operand.address % access.alignment, access.alignment)};
  }
  return operand.space == Space::gm ? global_violation(access) : on_chip_violation(access, nothing_behind);
}

Violation Memories::global_violation(const Access& access) {
  const uint64_t address = access.operand.address;
  const uint64_t extent = access.footprint.extent();
  if (const auto freed = global_.freed(address); freed && global_.find(address, lease_) == nullptr) {
    return {Effect::stops,
            Kind::use_after_free,
            fmt::format("{} Global Memory{} that was freed before the launch", verb(access), role(access)),
            {{location(freed->site), fmt::format("it was freed by {}", freed->site->call)}, origin(freed->allocation)}};
  }
  const GlobalMemory::Handle near = global_.nearest(address, lease_);
  const int64_t begin = near == nullptr ? 0 : static_cast<int64_t>(address - near->begin);
  const auto size = near == nullptr ? 0 : static_cast<int64_t>(near->bytes);
  const auto reach = static_cast<int64_t>(std::max<uint64_t>(overrun_reach, size));
  if (near == nullptr || (near->read_only && (begin < 0 || begin >= size)) || begin < -reach || begin > size + reach) {
    const bool null = address < overrun_reach;
    return {Effect::stops,
            Kind::out_of_bounds,
            fmt::format("{} {} bytes{} {}", verb(access), extent, role(access),
                        null ? "through a null pointer" : "at an address that is not in Global Memory"),
            {{{},
              null ? "check the kernel's arguments, and that each GlobalTensor had SetGlobalBuffer called on it"
                   : "a kernel can reach only live memory from aclrtMalloc: no host memory, and nothing freed"}}};
  }
  const Distance end = Distance{begin} + extent;
  if (begin >= 0 && end <= size)
    return {Effect::stops, Kind::out_of_bounds, fmt::format("writes to a constant{}", role(access))};

  Violation violation{Effect::stops,
                      Kind::out_of_bounds,
                      fmt::format("{} {} of a {}-byte allocation in Global Memory{}", verb(access),
                                  overrun(begin, end, size), size, role(access)),
                      {{{}, fmt::format("it spans bytes {}..{} of the allocation", begin, end - 1)}}};
  if (near->site != nullptr) violation.notes.push_back(origin(*near));
  if (begin >= 0 && end <= static_cast<int64_t>(near->padded_bytes)) {
    violation.effect = Effect::harmless;
    violation.notes.push_back({{}, "that stays inside the padding that aclrtMalloc adds, so the chip tolerates it"});
  }
  return violation;
}

Violation Memories::on_chip_violation(const Access& access, bool nothing_behind) const {
  const abi::Operand& operand = access.operand;
  const abi::Buffer& buffer = operand.buffer;
  const uint32_t size = capacity(operand.space);
  if (size == 0) {
    return {Effect::stops,
            Kind::wrong_core,
            fmt::format("{} {}{}, which this core does not have", verb(access), name(operand.space), role(access)),
            {{{},
              operand.space == Space::ub0 || operand.space == Space::ub1
                  ? "a cube core reaches only the vector cores of its own block: use a __mix__(1, 2) kernel"
              : operand.space == Space::ub
                  ? "only vector cores have it: use a __vector__ kernel, or `if ASCEND_IS_AIV` in a __mix__ one"
                  : "only cube cores have it: use a __cube__ kernel, or `if ASCEND_IS_AIC` in a __mix__ one"}}};
  }
  // Addresses are 32 bits wide, so one near the top is a step back from 0.
  const Distance begin =
      operand.address <= UINT32_MAX ? static_cast<int32_t>(operand.address) : static_cast<int64_t>(operand.address);
  const Distance end = begin + access.footprint.extent();
  const bool leaves_memory = begin < 0 || begin >= size || end > size;
  const bool leaves_buffer = buffer.site != nullptr && (begin < buffer.begin || end > buffer.end);

  Violation violation{leaves_memory ? Effect::stops : Effect::corrupts, Kind::out_of_bounds};
  if (leaves_buffer) {
    const uint32_t bytes = buffer.end - buffer.begin;
    violation.message = fmt::format("{} {} of a {}-byte buffer{}", verb(access),
                                    overrun(begin - buffer.begin, end - buffer.begin, bytes), bytes, role(access));
  } else {
    violation.message = fmt::format("{} {} of {}, which has {} bytes{}", verb(access), overrun(begin, end, size),
                                    name(operand.space), size, role(access));
  }
  if (buffer.site != nullptr) {
    violation.notes.push_back({location(buffer.site), fmt::format("the buffer was allocated here, at bytes {}..{}",
                                                                  buffer.begin, int64_t{buffer.end} - 1)});
  }
  std::string span = fmt::format("the access spans bytes {}..{} of {}", begin, end - 1, name(operand.space));
  if (leaves_buffer && begin >= buffer.begin && begin <= buffer.end)
    span += fmt::format(": it needs {} bytes, and the buffer has {} from there on", end - begin, buffer.end - begin);
  violation.notes.push_back({{}, std::move(span)});
  nothing_behind |= feeds_mmad(operand.space) && begin >= buffer.begin && begin < buffer.end &&
                    on_chip(operand.space).owned <= buffer.end;
  if (!leaves_memory && nothing_behind) {
    violation.effect = Effect::harmless;
    violation.notes.push_back({{}, "nothing else is stored behind the buffer, so the chip tolerates it"});
  }
  return violation;
}

}  // namespace ascsim::machine
