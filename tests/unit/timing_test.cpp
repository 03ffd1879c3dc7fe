// The parts of the timing model that no small kernel reaches: long tapes, and a full L2.
#include <gtest/gtest.h>

#include "timing/barrier_audit.h"
#include "timing/l2.h"
#include "timing/tape.h"

namespace ascsim::timing {
namespace {

Op numbered(uint32_t number) {
  Op op{.kind = number % 3 == 0 ? Op::Kind::transfer : Op::Kind::scalar, .line = number};
  op.region.address = number;
  return op;
}

void expect_next(Tape::Reader& reader, uint32_t number) {
  ASSERT_TRUE(reader.ready());
  Op op;
  reader.take(op);
  ASSERT_EQ(op.line, number);
  if (number % 3 == 0) ASSERT_EQ(op.region.address, number);
}

TEST(Tape, KeepsTheOrderOfEachOfSeveralThatOutgrowMemory) {
  Spool spool(100'000);
  std::array tapes{Tape(spool), Tape(spool)};
  for (uint32_t number = 0; number < 100'000; ++number) tapes[number % 2].push(numbered(number));
  for (uint32_t first = 0; first < 2; ++first) {
    tapes[first].close();
    Tape::Reader reader(tapes[first]);
    for (uint32_t number = first; number < 100'000; number += 2) ASSERT_NO_FATAL_FAILURE(expect_next(reader, number));
    EXPECT_FALSE(reader.ready());
  }
}

TEST(Spool, RefusesMoreThanItsFileMayHave) {
  std::vector bytes(1 << 20, std::byte{7});
  Spool spool(0, 2 * bytes.size());
  spool.append(bytes);
  const uint64_t last = spool.append(bytes);
  std::ranges::fill(bytes, std::byte{0});
  spool.read(last, bytes);
  EXPECT_EQ(bytes.back(), std::byte{7});

  spool.append(std::span(bytes).first(1));
  try {
    spool.read(last, bytes);
    FAIL();
  } catch (const std::system_error& error) {
    EXPECT_TRUE(std::string_view(error.what())
                    .starts_with("its instructions do not fit in a temporary file, which may have 2 MB"));
  }
}

TEST(Tape, CanBeReadWhileItIsWritten) {
  Spool spool(0);
  Tape tape(spool);
  Tape::Reader reader(tape);
  for (uint32_t written = 0, read = 0; written < 50'000;) {
    for (const uint32_t end = written + 1 + written % 1777; written < end; ++written) tape.push(numbered(written));
    for (; read < written; ++read) ASSERT_NO_FATAL_FAILURE(expect_next(reader, read));
    ASSERT_FALSE(reader.ready());
  }
}

constexpr uint32_t mb = 1 << 20;

Region stretch(uint64_t address, uint32_t bytes, bool writes = false) { return {address, 0, 0, bytes, 1, 1, writes}; }

TEST(L2, HoldsSectorsOneByOne) {
  L2 l2(mb);
  EXPECT_EQ(l2.access(stretch(130, 128)).misses, 2);
  const L2::Result line = l2.access(stretch(0, 512));
  EXPECT_EQ(line.hits, 2);
  EXPECT_EQ(line.misses, 2);
}

TEST(L2, KeepsWhatFitsAndLosesAllOfALongerLoop) {
  for (const uint32_t bytes : {7 * mb, 9 * mb}) {
    L2 l2(uint64_t{8} * mb);
    l2.access(stretch(0, bytes));
    EXPECT_EQ(l2.access(stretch(0, bytes)).hits, bytes < 8 * mb ? bytes / 128 : 0);
  }
}

TEST(L2, WritesBackOnlyWhatWasWrittenAndOnlyOnce) {
  L2 l2(uint64_t{8} * mb);
  EXPECT_EQ(l2.access(stretch(0, mb, true)).written_back, 0);
  EXPECT_EQ(l2.access(stretch(mb, 20 * mb)).written_back, mb / 128);
}

TEST(BarrierAudit, NeedsABarrierOnlyWhereNoFlagOrdersTheSamePair) {
  for (const bool flagged : {false, true}) {
    std::vector<uint32_t> needed;
    BarrierAudit audit([&](uint32_t line) { needed.push_back(line); });
    audit.step();
    audit.touch(Pipe::mte2, {abi::Space::ub, true, 0, 256});
    audit.set(Pipe::mte2, 1);
    audit.wait(flagged ? Pipe::vector : Pipe::mte3, 1);
    audit.barrier(Pipe::scalar, 7);
    audit.step();
    audit.touch(Pipe::vector, {abi::Space::ub, false, 128, 512});
    EXPECT_EQ(needed, flagged ? std::vector<uint32_t>{} : std::vector<uint32_t>{7});
  }
}

}  // namespace
}  // namespace ascsim::timing
