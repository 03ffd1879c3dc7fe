// A chain leaves memory as its instructions would, one after another, however their operands overlap.
#include "isa/chain.h"

#include <gtest/gtest.h>

#include <algorithm>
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

TEST(Chain, EndsACopyAfterTheCopiesBeforeIt) {
  static std::vector<std::byte> inbox;
  constexpr size_t bytes = Chain::least_bytes;
  inbox.assign(2 * bytes, std::byte{1});
  const std::vector<std::byte> want = inbox;
  std::vector<std::byte> got(2 * bytes), answer(bytes, std::byte{2});
  static std::vector<std::byte> outbox;
  outbox.assign(bytes, std::byte{0});
  const auto move_and_reuse_inbox = [](std::byte* dst, const std::byte* src, uint64_t count) {
    move(dst, src, count);
    if (outbox.back() != std::byte{0}) std::ranges::fill(inbox, std::byte{3});  // as a core that polls would
  };

  Chain chain;
  chain.add({got.data(), {inbox.data()}, 2 * bytes}, move);
  chain.add({outbox.data(), {answer.data()}, bytes}, move_and_reuse_inbox);
  chain.finish();
  EXPECT_TRUE(got == want);
  EXPECT_TRUE(outbox == answer);
}

}  // namespace
}  // namespace ascsim::isa
