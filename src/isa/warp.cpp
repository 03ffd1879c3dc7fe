// Votes, shuffles and reductions, on the values that threads have left in their table.
#include "isa/warp.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "numeric/formats.h"

namespace ascsim::isa {
namespace {

using abi::AtomicOp;
using abi::Type;
using abi::warp_threads;
using Kind = abi::Meeting::Kind;

constexpr uint64_t unset_register = ~uint64_t{0};

template <class Visit>
void for_each_lane(uint32_t active, Visit visit) {
  for (; active != 0; active &= active - 1) visit(std::countr_zero(active));
}

template <class Integer>
uint64_t on_integers(AtomicOp op, uint64_t a, uint64_t b) {
  const auto x = static_cast<Integer>(a);
  const auto y = static_cast<Integer>(b);
  return static_cast<std::make_unsigned_t<Integer>>(op == AtomicOp::add   ? a + b
                                                    : op == AtomicOp::max ? std::max(x, y)
                                                                          : std::min(x, y));
}

// Assumed: a NaN wins a comparison, as it does in the vector instructions, and -0 is below 0.
float on_floats(AtomicOp op, float x, float y) {
  const bool below = x < y || (x == y && std::signbit(x));
  const float result = op == AtomicOp::add ? x + y : below == (op == AtomicOp::min) ? x : y;
  return std::isunordered(x, y) || std::isnan(result) ? std::numeric_limits<float>::quiet_NaN() : result;
}

// Documented: the sum is taken in pairs. Assumed: neighbours come first.
void reduce(const abi::Meeting& meeting, std::span<uint64_t> values, std::span<abi::Taint> taints, uint32_t active) {
  const AtomicOp op = meeting.kind == Kind::add   ? AtomicOp::add
                      : meeting.kind == Kind::max ? AtomicOp::max
                                                  : AtomicOp::min;
  std::array<uint64_t, warp_threads> partial{};
  abi::Taint taint = 0;
  for_each_lane(active, [&](uint32_t lane) {
    partial[lane] = values[lane];
    taint |= taints[lane];
  });
  uint32_t held = active;
  for (uint32_t distance = 1; distance < warp_threads; distance *= 2) {
    for (uint32_t lane = 0; lane < warp_threads; lane += 2 * distance) {
      if ((held >> (lane + distance) & 1) == 0) continue;
      const uint64_t other = partial[lane + distance];
      partial[lane] = (held >> lane & 1) != 0 ? combine_elements(op, meeting.type, partial[lane], other) : other;
      held |= 1U << lane;
    }
  }
  for_each_lane(active, [&](uint32_t lane) {
    values[lane] = partial[0];
    taints[lane] = taint;
  });
}

}  // namespace

uint64_t combine_elements(AtomicOp op, Type type, uint64_t a, uint64_t b) {
  switch (type) {
    case Type::s32:
      return on_integers<int32_t>(op, a, b);
    case Type::u32:
      return on_integers<uint32_t>(op, a, b);
    case Type::s64:
      return on_integers<int64_t>(op, a, b);
    case Type::f16:
      return numeric::float_to_half(on_floats(op, numeric::half_to_float(a), numeric::half_to_float(b)));
    case Type::bf16:
      return numeric::float_to_bfloat16(on_floats(op, numeric::bfloat16_to_float(a), numeric::bfloat16_to_float(b)));
    case Type::f32:
      return std::bit_cast<uint32_t>(on_floats(op, std::bit_cast<float>(static_cast<uint32_t>(a)),
                                               std::bit_cast<float>(static_cast<uint32_t>(b))));
    default:
      return on_integers<uint64_t>(op, a, b);
  }
}

void exchange_in_warp(const abi::Meeting& meeting, abi::ThreadTable& table, uint32_t first, uint32_t active,
                      const std::function<abi::Taint()>& missing) {
  const auto values = std::span(table.values).subspan(first, warp_threads);
  const auto taints = std::span(table.taints).subspan(first, warp_threads);
  if (meeting.kind == Kind::ballot) {
    uint32_t votes = 0;
    for_each_lane(active, [&](uint32_t lane) { votes |= static_cast<uint32_t>(values[lane]) << lane; });
    for_each_lane(active, [&](uint32_t lane) { values[lane] = votes; });
  } else if (meeting.kind == Kind::shuffle) {
    std::array<std::pair<uint64_t, abi::Taint>, warp_threads> brought;
    for_each_lane(active, [&](uint32_t lane) { brought[lane] = {values[lane], taints[lane]}; });
    for_each_lane(active, [&](uint32_t lane) {
      const uint32_t source = table.operands[first + lane];
      const bool there = source < warp_threads && (active >> source & 1) != 0;
      std::tie(values[lane], taints[lane]) = there ? brought[source] : std::pair(unset_register, missing());
    });
  } else {
    reduce(meeting, values, taints, active);
  }
}

void exchange_in_span(const abi::Meeting& meeting, abi::ThreadTable& table, uint32_t first, uint32_t end) {
  const auto values = std::span(table.values).subspan(first, end - first);
  if (meeting.kind == Kind::count) {
    std::ranges::fill(values, std::ranges::count(values, 1));
    return;
  }
  const uint32_t source = first + table.operands[first];
  std::ranges::fill(values, uint64_t{table.values[source]});
  std::fill(table.taints + first, table.taints + end, abi::Taint{table.taints[source]});
}

}  // namespace ascsim::isa
