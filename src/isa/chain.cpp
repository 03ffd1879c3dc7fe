// Decides which instructions may share strips, and runs them.
#include "isa/chain.h"

#include <algorithm>
#include <bit>

namespace ascsim::isa {
namespace {

constexpr size_t most_links = 16;

// The CPU overlaps a wait for memory only with the work that follows closely. Arithmetic alone has longer strips, which
// take fewer calls.
constexpr uint64_t copying_strip = 1024;
constexpr uint64_t computing_strip = 4096;

}  // namespace

bool Chain::Operands::in_step_with(const Operands& other) const {
  const auto in_step = [&](const std::byte* operand) {
    return operand == nullptr || operand == dst || operand + other.bytes <= dst || dst + bytes <= operand;
  };
  return in_step(other.dst) && std::ranges::all_of(other.sources, in_step);
}

void Chain::make_room(const Operands& operands) {
  const auto fits = [&](const Link& link) {
    return link.operands.in_step_with(operands) && operands.in_step_with(link.operands);
  };
  if (links_.size() == most_links || !std::ranges::all_of(links_, fits)) run();
}

void Chain::add(const Operands& operands, Move move) {
  // A core that sees the end of this copy may overwrite what the copies before it have read.
  const auto outlasts = [&](const Link& link) { return link.move != nullptr && link.operands.bytes > operands.bytes; };
  if (std::ranges::any_of(links_, outlasts)) run();
  make_room(operands);
  links_.emplace_back(operands, move, 0);
}

void Chain::add(const Operands& operands, const Calculation& calculation, uint32_t group_bytes) {
  make_room(operands);
  links_.emplace_back(operands, nullptr, std::countr_zero(group_bytes));
  calculations_.push_back(calculation);
}

void Chain::run() {
  uint64_t longest = 0;
  for (const Link& link : links_) longest = std::max(longest, link.operands.bytes);
  const bool copies = calculations_.size() != links_.size();
  const uint64_t strip = links_.size() == 1 ? longest : copies ? copying_strip : computing_strip;
  for (uint64_t at = 0; at < longest; at += strip) {
    const Calculation* next = calculations_.data();
    for (const auto& [operands, move, group_shift] : links_) {
      const Calculation* calculation = move == nullptr ? next++ : nullptr;
      if (at >= operands.bytes) continue;
      const uint64_t bytes = std::min(strip, operands.bytes - at);
      const auto source = [&](size_t i) { return operands.sources[i] == nullptr ? nullptr : operands.sources[i] + at; };
      calculation == nullptr
          ? move(operands.dst + at, source(0), bytes)
          : calculation->run_whole(operands.dst + at, source(0), source(1), source(2), bytes >> group_shift);
    }
  }
  links_.clear();
  calculations_.clear();
}

}  // namespace ascsim::isa
