// The legality, footprints and loops of gathers, scatters and block broadcasts.
#include "isa/gather.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "isa/element_size.h"
#include "isa/overlap.h"
#include "isa/repeats.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using abi::blocks_per_repeat;
using events::Mode;
using Kind = abi::IndexedMove::Kind;
using Block = std::array<std::byte, block_bytes>;

// Every block of some repeats, with no mask.
events::Footprint whole_blocks(const abi::VectorOperand& operand, uint64_t repeats) {
  return {block_bytes, blocks_per_repeat, uint64_t{operand.block_stride} * block_bytes, repeats,
          uint64_t{operand.repeat_stride} * block_bytes};
}

// Where a repeat's `byte`-th byte lies, counted from the operand's address.
uint64_t place(const abi::VectorOperand& operand, uint64_t repeat, uint64_t byte) {
  return (repeat * operand.repeat_stride + byte / block_bytes * operand.block_stride) * block_bytes +
         byte % block_bytes;
}

[[noreturn]] void fail_overwritten(uint64_t address) {
  fail(abi::Fault::bad_parameter,
       "overwrites src at byte {} before a later repeat reads it; dst and src must not overlap", address);
}

void warn_shared(Context& context) {
  context.warn(abi::Fault::bad_parameter, "writes bytes that it also reads, which the chip does not promise to allow");
}

struct AddressSummary {
  uint32_t low = UINT32_MAX;
  uint32_t high = 0;
  uint32_t bits = 0;  // those set in any address

  void add(uint32_t address) {
    low = std::min(low, address);
    high = std::max(high, address);
    bits |= address;
  }
};

AddressSummary summarise(const std::byte* offsets, size_t count, uint32_t origin) {
  AddressSummary summary;
  for (size_t i = 0; i < count; ++i) summary.add(origin + simd::load<uint32_t>(offsets, i));
  return summary;
}

}  // namespace

IndexedMove::IndexedMove(const abi::IndexedMove& call, Context& context)
    : call_(call), origin_(static_cast<uint32_t>(call.indexed.address + call.base)) {
  if (call.kind == Kind::gather_blocks) {
    check_repeats(context, call.lanes.repeats);
    call_.linear.block_stride = std::max(call.linear.block_stride, 1U);
    const LaneMask all = LaneMask::first(blocks_per_repeat);
    const auto repeats = static_cast<uint32_t>(call.lanes.repeats);
    plan_ = {.per_repeat = blocks_per_repeat,
             .repeats = repeats,
             .mask = all,
             .last_mask = all,
             .dense = uint64_t{repeats} * blocks_per_repeat};
    return;
  }
  plan_ = plan_lanes(context, call.lanes, 8 * call.element_bytes);
  if (call.base % call.element_bytes != 0) {
    fail(abi::Fault::misaligned, "is given a base address of {} bytes, which is no multiple of the element's {}",
         call.base, call.element_bytes);
  }
}

const char* IndexedMove::offsets_role() const {
  if (call_.kind == Kind::gather_blocks) return "offset";
  return scatters() ? "dstOffset" : "srcOffset";
}

events::Access IndexedMove::linear_access() const {
  if (call_.kind == Kind::gather_blocks)
    return {"dst", Mode::write, call_.linear.at, whole_blocks(call_.linear, plan_.repeats)};
  return lane_access(scatters() ? "src" : "dst", scatters() ? Mode::read : Mode::write,
                     {call_.linear, 8 * call_.element_bytes}, plan_);
}

events::Access IndexedMove::indexed_access(uint64_t address, uint64_t bytes) const {
  events::Access access{scatters() ? "dst" : "src", scatters() ? Mode::write : Mode::read, call_.indexed, {bytes}};
  access.operand.address = address;
  access.alignment = call_.element_bytes;
  return access;
}

// The indexed operand is touched later, once the offsets are known.
void IndexedMove::declare(events::Declaration& out) const {
  out.work =
      call_.kind == abi::IndexedMove::Kind::gather_blocks ? events::Work::block_gathering : events::Work::gathering;
  out.flow = events::Flow::permute;
  // The offsets lie one after another, so those of one repeat need not fill 8 blocks.
  const uint32_t blocks = plan_.per_repeat * sizeof(uint32_t) / block_bytes;
  events::Access offsets = lane_access(offsets_role(), Mode::read, {{call_.offsets, 1, blocks}, 32}, plan_);
  if (offsets.footprint.lanes != nullptr) offsets.footprint.runs = blocks;
  out.accesses.push_back(offsets.as(events::Use::address));
  out.accesses.push_back(linear_access());
}

// Calls visit(lane among all repeats, its byte of the linear operand, the address that its offset names).
template <class Visit>
[[gnu::always_inline]] inline void IndexedMove::for_each_lane(const std::byte* offsets, uint32_t element_bytes,
                                                              Visit visit) const {
  const uint32_t origin = origin_;
  if (plan_.dense != 0 && LaneOperand{call_.linear, 8 * element_bytes}.packed(plan_)) {
    const size_t count = plan_.dense;
    for (size_t i = 0; i < count; ++i) visit(i, i * element_bytes, origin + simd::load<uint32_t>(offsets, i));
    return;
  }
  for (uint32_t repeat = 0; repeat < plan_.repeats; ++repeat) {
    for (size_t lane = 0; lane < plan_.per_repeat; ++lane) {
      if (!plan_.mask_of(repeat).test(lane)) continue;
      const size_t i = size_t{repeat} * plan_.per_repeat + lane;
      visit(i, place(call_.linear, repeat, lane * element_bytes), origin + simd::load<uint32_t>(offsets, i));
    }
  }
}

// Names the first offset that the chip cannot take.
void IndexedMove::check_offsets(const Context& context) const {
  const uint32_t bytes = call_.element_bytes;
  // dav-3510 indexes narrow elements with 16 bits.
  const uint64_t limit = context.architecture().number == 3510 && bytes <= 2 ? uint64_t{bytes} << 16 : UINT64_MAX;
  for_each_lane(context.at(call_.offsets), bytes, [&](size_t lane, uint64_t /*byte*/, uint32_t address) {
    const uint32_t offset = address - origin_;
    if (offset % bytes != 0) {
      fail(abi::Fault::misaligned, "is given {}[{}] = {}; offsets count bytes, and must be multiples of {}",
           offsets_role(), lane, offset, bytes);
    }
    if (offset >= limit) {
      fail(abi::Fault::bad_parameter, "is given {}[{}] = {}, and takes at most {} for this type", offsets_role(), lane,
           offset, limit - 1);
    }
  });
}

void IndexedMove::check_overlap(Context& context) const {
  std::unordered_map<uint64_t, size_t> first_written;  // an element's address, and the repeat
  const auto each_move = [&](auto visit) {
    for_each_lane(context.at(call_.offsets), call_.element_bytes, [&](size_t lane, uint64_t byte, uint64_t address) {
      const uint64_t linear = call_.linear.at.address + byte;
      visit(lane / plan_.per_repeat, scatters() ? linear : address, scatters() ? address : linear);
    });
  };
  each_move([&](size_t repeat, uint64_t /*from*/, uint64_t to) { first_written.try_emplace(to, repeat); });
  bool shared = false;
  each_move([&](size_t repeat, uint64_t from, uint64_t /*to*/) {
    const auto written = first_written.find(from);
    if (written == first_written.end()) return;
    if (written->second < repeat) fail_overwritten(from);
    shared = true;
  });
  if (shared && !scatters()) warn_shared(context);
}

template <class T>
void IndexedMove::move(Context& context) const {
  const std::byte* offsets = context.at(call_.offsets);
  AddressSummary summary;
  if (plan_.dense != 0) {
    summary = simd::tuned<summarise>()(offsets, plan_.dense, origin_);
  } else {
    for_each_lane(offsets, sizeof(T),
                  [&](size_t /*lane*/, uint64_t /*byte*/, uint32_t address) { summary.add(address); });
  }
  const bool narrow = sizeof(T) <= 2 && context.architecture().number == 3510;
  const bool far = summary.low < origin_ || summary.high - origin_ >= sizeof(T) << 16;
  if (summary.bits % sizeof(T) != 0 || (narrow && far)) check_offsets(context);

  const uint32_t low = summary.low;
  const ByteRange reach{low, uint64_t{summary.high} - low + sizeof(T)};
  std::byte* indexed = context.touch(indexed_access(reach.begin, reach.bytes));
  std::byte* linear = context.at(call_.linear.at);
  const ByteRange lanes{call_.linear.at.address, linear_access().footprint.extent()};

  // Whatever a write could change before it is read is copied first. The offsets above all: they have been checked.
  const ByteRange written = scatters() ? reach : lanes;
  const ByteRange listed{
      call_.offsets.address,
      plan_.dense != 0 ? plan_.dense * sizeof(uint32_t)
                       : ((plan_.repeats - uint64_t{1}) * plan_.per_repeat + plan_.last_mask.end()) * sizeof(uint32_t)};
  std::vector<std::byte> offsets_copy;
  if (written.overlaps(listed)) {
    offsets_copy.assign(offsets, offsets + listed.bytes);
    offsets = offsets_copy.data();
  }
  const std::byte* source = scatters() ? linear : indexed;
  std::vector<std::byte> source_copy;
  if (reach.overlaps(lanes)) {
    check_overlap(context);
    source_copy.assign(source, source + (scatters() ? lanes : reach).bytes);
    source = source_copy.data();
  }

  if (!scatters()) {
    for_each_lane(offsets, sizeof(T), [=](size_t /*lane*/, uint64_t byte, uint32_t address) {
      std::memcpy(linear + byte, source + (address - low), sizeof(T));
    });
    return;
  }
  for_each_lane(offsets, sizeof(T), [=](size_t /*lane*/, uint64_t byte, uint32_t address) {
    std::memcpy(indexed + (address - low), source + byte, sizeof(T));
  });
  // Lanes may share an offset only if it cannot matter which of them wins.
  for_each_lane(offsets, sizeof(T), [&](size_t lane, uint64_t byte, uint32_t address) {
    if (std::memcmp(indexed + (address - low), source + byte, sizeof(T)) == 0) return;
    fail(abi::Fault::bad_parameter, "is given dstOffset[{}] = {} twice, and the chip may write either element there",
         lane, address - origin_);
  });
}

void IndexedMove::execute(Context& context) const {
  if (plan_.repeats == 0) return;
  if (call_.kind == Kind::gather_blocks) {
    move<Block>(context);
  } else {
    with_element_size(call_.element_bytes, [&]<class T>(T) { move<T>(context); });
  }
}

GatherMask::GatherMask(const abi::GatherMask& call, Context& context)
    : call_(call), lanes_(call.counted ? call.count : abi::repeat_bytes / call.element_bytes) {
  require_range("repeatTimes", call.repeats, 0, UINT16_MAX);
  if (call.built_in) require_range("src1Pattern", call.built_in_pattern, 1, 7);
  if (lanes_ == 0) context.warn(abi::Fault::bad_parameter, "is given mask = 0 in counter mode, which takes 1 or more");
  if (call.resets_mask) context.registers().mask = {};
}

uint64_t GatherMask::word(const std::byte* pattern, uint64_t index) const {
  constexpr std::array<uint64_t, 8> nibbles{0, 0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000, 0b1111};
  const uint64_t bits =
      pattern != nullptr ? simd::load<uint64_t>(pattern, index) : nibbles[call_.built_in_pattern] * 0x1111111111111111;
  const uint64_t left = lanes_ - 64 * index;
  return left >= 64 ? bits : bits & ((uint64_t{1} << left) - 1);
}

GatherMask::Selection GatherMask::select(const std::byte* pattern) const {
  // A built-in pattern has the same words throughout, and a wild count is seen here before the bounds refuse it.
  const uint64_t skipped = pattern == nullptr && lanes_ >= 64 ? lanes_ / 64 - 1 : 0;
  Selection selection;
  if (skipped != 0) selection.kept = skipped * std::popcount(word(nullptr, 0));
  for (uint64_t index = skipped; 64 * index < lanes_; ++index) {
    const uint64_t bits = word(pattern, index);
    selection.kept += std::popcount(bits);
    if (bits != 0) selection.end = 64 * index + std::bit_width(bits);
  }
  return selection;
}

// The source's whole blocks, its last partial one, and the destination.
std::array<events::Access, 3> GatherMask::accesses(Selection selection, uint32_t first_repeat, uint32_t repeats,
                                                   uint64_t kept_before) const {
  const uint64_t bytes = selection.end * call_.element_bytes;
  events::Access blocks{"src0", Mode::read, call_.src.at, whole_blocks(call_.src, repeats)};
  events::Access rest = blocks;
  blocks.footprint.runs = bytes / block_bytes;
  blocks.operand.address += place(call_.src, first_repeat, 0);
  rest.footprint.runs = 1;
  rest.footprint.run_bytes = bytes % block_bytes;
  rest.operand.address += place(call_.src, first_repeat, bytes - bytes % block_bytes);

  events::Access dst{"dst", Mode::write, call_.dst, {selection.kept * repeats * call_.element_bytes}};
  dst.operand.address += kept_before * call_.element_bytes;
  if (kept_before != 0) dst.alignment = call_.element_bytes;
  return {blocks, rest, dst};
}

void GatherMask::declare(events::Declaration& out) const {
  out.work = events::Work::compression;
  out.flow = events::Flow::permute;
  out.sets_result = true;
  if (!call_.built_in) {
    const events::Footprint bits{(lanes_ + 7) / 8, call_.repeats, uint64_t{call_.pattern.repeat_stride} * block_bytes};
    out.accesses.push_back(events::Access{"src1Pattern", Mode::read, call_.pattern.at, bits}.as(events::Use::choice));
    return;
  }
  for (const events::Access& access : accesses(select(nullptr), 0, call_.repeats, 0)) {
    if (access.footprint.extent() != 0) out.accesses.push_back(access);
  }
}

template <class T>
void GatherMask::pack(Context& context) const {
  uint64_t kept = 0;
  std::vector<uint64_t> copy;
  for (uint32_t repeat = 0; repeat < call_.repeats && lanes_ != 0; ++repeat) {
    const std::byte* pattern = nullptr;
    if (!call_.built_in) {
      // A copy, because dst may overlap the pattern, which decides the bounds.
      copy.resize((lanes_ + 63) / 64);
      std::memcpy(copy.data(), context.at(call_.pattern.at) + place(call_.pattern, repeat, 0), (lanes_ + 7) / 8);
      pattern = reinterpret_cast<const std::byte*>(copy.data());
      for (const events::Access& access : accesses(select(pattern), repeat, 1, kept)) {
        if (access.footprint.extent() != 0) context.touch(access);
      }
    }
    const abi::VectorOperand source = call_.src;
    const std::byte* src = context.at(source.at);
    std::byte* dst = context.at(call_.dst);
    for (uint64_t index = 0; 64 * index < lanes_; ++index) {
      for (uint64_t bits = word(pattern, index); bits != 0; bits &= bits - 1) {
        const uint64_t lane = 64 * index + std::countr_zero(bits);
        simd::store(dst, kept++, simd::load<T>(src + place(source, repeat, lane * sizeof(T)), 0));
      }
    }
  }
  context.registers().reduce.kept = kept;
}

void GatherMask::execute(Context& context) const {
  with_element_size(call_.element_bytes, [&]<class T>(T) { pack<T>(context); });
}

BroadcastBlocks::BroadcastBlocks(const abi::BroadcastBlocks& call, Context& context) : call_(call) {
  check_repeats(context, call.repeats);
  if (call.dst.block_stride == 0) {
    context.warn(abi::Fault::bad_parameter, "is given dstBlkStride = 0, which the chip does not promise to take as 1");
    call_.dst.block_stride = 1;
  }
  const uint64_t row = uint64_t{blocks_per_repeat} * call.element_bytes;
  const ByteRange source{call.src.address, call.repeats * row};
  if (!source.overlaps({call.dst.at.address, whole_blocks(call_.dst, call.repeats).extent()})) return;
  bool shared = false;
  for (uint64_t repeat = 0; repeat < call.repeats; ++repeat) {
    const ByteRange later{source.begin + (repeat + 1) * row, source.bytes - (repeat + 1) * row};
    for (uint64_t byte = 0; byte < abi::repeat_bytes; byte += block_bytes) {
      const ByteRange block{call.dst.at.address + place(call_.dst, repeat, byte), block_bytes};
      if (block.overlaps(later)) fail_overwritten(std::max(block.begin, later.begin));
      shared = shared || block.overlaps(source);
    }
  }
  if (shared) warn_shared(context);
}

void BroadcastBlocks::declare(events::Declaration& out) const {
  out.flow = events::Flow::permute;
  out.accesses.push_back(
      {"src", Mode::read, call_.src, {uint64_t{call_.repeats} * blocks_per_repeat * call_.element_bytes}});
  out.accesses.push_back({"dst", Mode::write, call_.dst.at, whole_blocks(call_.dst, call_.repeats)});
}

void BroadcastBlocks::execute(Context& context) const {
  with_element_size(call_.element_bytes, [&]<class T>(T) {
    for (size_t repeat = 0; repeat < call_.repeats; ++repeat) {
      const auto values = simd::load<std::array<T, blocks_per_repeat>>(context.at(call_.src), repeat);
      for (size_t i = 0; i < values.size(); ++i) {
        std::array<T, block_bytes / sizeof(T)> block;
        block.fill(values[i]);
        simd::store(context.at(call_.dst.at) + place(call_.dst, repeat, i * block_bytes), 0, block);
      }
    }
  });
}

}  // namespace ascsim::isa
