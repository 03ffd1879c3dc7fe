// Masks a result into its register, and carries the marks of undefined bytes along.
#include "isa/register_port.h"

#include <algorithm>

#include "events/registers.h"

namespace ascsim::isa {
namespace {

constexpr Plane zeros{};

template <class T>
void choose(std::byte* dst, const std::byte* mask, const std::byte* on, const std::byte* off) {
  simd::each_lane(register_bytes / sizeof(T), [=](size_t i) {
    const T set = simd::load<T>(on, i), clear = simd::load<T>(off, i);
    simd::store(dst, i, (simd::load<T>(mask, i) & 1) != 0 ? set : clear);
  });
}

void choose(uint8_t* dst, const Register& mask, uint32_t lane_bytes, const uint8_t* on, const uint8_t* off) {
  with_lane_type(lane_bytes, [&]<class T>(T) {
    simd::tuned<choose<T>>()(raw(dst), raw(mask.bytes), raw(on != nullptr ? on : zeros.data()),
                             raw(off != nullptr ? off : zeros.data()));
  });
}

}  // namespace

void Blend::add(const uint8_t* marks, size_t first, size_t count) {
  has_defined_ |= marks == nullptr;
  for (size_t i = first; marks != nullptr && i < first + count; ++i) {
    has_defined_ |= marks[i] == 0;
    if (mark_ == 0 || (marks[i] & ~mark_ & events::mixed_mark_bit) != 0) mark_ = marks[i];
  }
}

const uint8_t* lanewise_marks(RegisterPort& port, Sources sources, uint32_t lane_bytes, Plane& room) {
  if (std::ranges::none_of(sources, [&](const Register* source) { return port.marks(source) != nullptr; }))
    return nullptr;
  for (uint32_t at = 0; at < register_bytes; at += lane_bytes) {
    Blend blend;
    for (const Register* source : sources) {
      if (source != nullptr) blend.add(port.marks(source), at, lane_bytes);
    }
    std::fill_n(&room[at], lane_bytes, blend.result(port));
  }
  return room.data();
}

void commit(RegisterPort& port, Register& dst, Outcome outcome, uint32_t lane_bytes, const Register* mask,
            const Register* rest) {
  const uint8_t* const mask_marks = port.marks(mask);
  const uint8_t* const rest_marks = port.marks(rest);
  const bool marked = outcome.marks != nullptr || mask_marks != nullptr || rest_marks != nullptr;
  Plane marks;
  if (marked) {
    std::copy_n(outcome.marks != nullptr ? outcome.marks : zeros.data(), register_bytes, marks.begin());
    if (mask != nullptr) choose(marks.data(), *mask, lane_bytes, marks.data(), rest_marks);
    for (uint32_t at = 0; mask_marks != nullptr && at < register_bytes; at += lane_bytes) {
      if (mask_marks[at] != 0) std::fill_n(&marks[at], lane_bytes, mask_marks[at]);
    }
  }
  dst.newest_load = std::max(outcome.newest_load, newest_load({mask, rest}));
  if (!all_on(mask, lane_bytes)) {
    choose(dst.bytes, *mask, lane_bytes, outcome.bytes, rest != nullptr ? rest->bytes : nullptr);
  } else if (outcome.bytes != dst.bytes) {
    std::memcpy(dst.bytes, outcome.bytes, register_bytes);
  }
  dst.state = marked && marks != zeros ? Register::State::marked : Register::State::defined;
  if (dst.state == Register::State::marked) std::ranges::copy(marks, dst.marks);
}

void settle_mask(Register& mask) {
  uint64_t common = ~uint64_t{0};
  for (size_t i = 0; i < register_bytes / sizeof(uint64_t); ++i) common &= simd::load<uint64_t>(raw(mask.bytes), i);
  const auto size_if = [&](uint64_t starts, uint8_t size) { return (common & starts) == starts ? size : 0; };
  mask.full =
      size_if(0x0101010101010101, 1) | size_if(0x0001000100010001, 2) | size_if(0x0000000100000001, 4) | size_if(1, 8);
}

}  // namespace ascsim::isa
