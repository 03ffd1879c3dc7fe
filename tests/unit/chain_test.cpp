// A chain leaves memory as its instructions would, one after another, however their operands overlap.
#include "isa/chain.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <vector>

namespace ascsim::isa {
namespace {

constexpr size_t tile = 2048;  // words
constexpr size_t group_bytes = loops::group_lanes * sizeof(uint32_t);

void move(std::byte* dst, const std::byte* src, uint64_t bytes) { std::memmove(dst, src, bytes); }

Calculation on_words(Calculation::Op op) {
  return Calculation({.op = op, .type = abi::Type::u32, .source_type = abi::Type::u32, .architecture = 2201});
}

TEST(Chain, GivesWhatSingleInstructionsDo) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<uint32_t> got(8 * tile);
    for (uint32_t& word : got) word = random();
    std::vector<uint32_t> want = got;
    const auto at = [&](size_t word) { return reinterpret_cast<std::byte*>(&got[word]); };
    // Most operands start where a tile does, and so can share strips.
    const auto place = [&] { return random() % 6 * tile + (random() % 8 == 0 ? random() % tile : 0); };

    Chain chain;
    for (int step = 0; step < 40; ++step) {
      const size_t dst = place(), a = place(), b = place();
      const size_t count = random() % 4 == 0 ? (1 + random() % 256) * loops::group_lanes : tile;
      const uint32_t kind = random() % 3, scalar = random();
      const Chain::Operands operands{at(dst), {at(a), kind == 1 ? at(b) : nullptr}, count * sizeof(uint32_t)};
      if (std::max({dst, a, b}) + count > got.size() || !operands.in_step_with(operands)) continue;
      for (size_t i = 0; i < count; ++i)
        want[dst + i] = kind == 0 ? want[a + i] : kind == 1 ? want[a + i] - want[b + i] : want[a + i] * scalar;

      Calculation calculation = on_words(kind == 1 ? Calculation::Op::sub : Calculation::Op::mul);
      if (kind == 2) calculation.set_constant(1, scalar);
      kind == 0 ? chain.add(operands, move) : chain.add(operands, calculation, group_bytes);
    }
    chain.finish();
    EXPECT_TRUE(chain.empty());
    ASSERT_TRUE(got == want) << "in round " << round;
  }
}

}  // namespace
}  // namespace ascsim::isa
