// The checks' compact forms of sets of bytes, against sets that list every byte.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include "check/history.h"
#include "check/shadow.h"
#include "check/touch_log.h"

namespace ascsim::check {
namespace {

using events::Footprint;
using events::LaneMask;
using events::LanePlan;
using events::Mode;
using Bytes = std::set<uint64_t>;

constexpr std::array<abi::Site, 3> sites{{{"a.asc", "a", 1, 1}, {"a.asc", "b", 2, 1}, {"a.asc", "c", 3, 1}}};

class CheckRanges : public testing::Test {
 protected:
  uint64_t below(uint64_t limit) { return random_() % limit; }

  // Small numbers, so that stretches often meet and line up.
  Stretch any_stretch(uint64_t span) {
    const uint64_t bytes = 1 + below(4);
    if (below(2) == 0) return {1000 + below(span), bytes};
    return {1000 + below(span), bytes, below(2) == 0 ? 8 : bytes + 1 + below(6), 2 + below(3)};
  }

  Footprint any_shape() { return {below(12), 1 + below(4), below(24), 1 + below(3), below(64)}; }

  Footprint any_footprint(LanePlan& plan) {
    if (below(2) == 0) return any_shape();
    const uint32_t bits = std::array{4, 8, 16, 32, 64}[below(5)];
    const uint32_t lanes = std::min(2048 / bits, 128U);
    plan = {.per_repeat = 2048 / bits, .repeats = static_cast<uint32_t>(1 + below(3)), .prefix = below(2) == 0};
    if (plan.prefix) {
      plan.mask = LaneMask::first(1 + below(lanes));
      plan.last_mask = below(2) == 0 ? plan.mask : LaneMask::first(1 + below(plan.mask.end()));
    } else {
      const LaneMask all = LaneMask::first(lanes);
      const uint64_t low = (random_() >> below(64) | uint64_t{1} << below(32)) & all.word(0);
      plan.last_mask = plan.mask = {low, random_() >> below(64) & all.word(1)};
    }
    return {32, 8, 32 * below(3), plan.repeats, 32 * below(10), &plan, bits};
  }

  std::mt19937_64 random_{3};
};

Bytes bytes_of(const Stretch& stretch) {
  Bytes bytes;
  for (uint64_t i = 0; i < stretch.count * stretch.bytes; ++i)
    bytes.insert(stretch.begin + i / stretch.bytes * stretch.stride + i % stretch.bytes);
  return bytes;
}

// The address of each packed byte that is touched.
std::map<uint64_t, uint64_t> layout_of(const Footprint& shape, uint64_t address = 0) {
  std::map<uint64_t, uint64_t> layout;
  for (uint64_t row = 0; row < shape.rows; ++row) {
    for (uint64_t bit = 0; bit < 8 * shape.runs * shape.run_bytes; bit += 4) {
      if (shape.lanes != nullptr) {
        const uint64_t lane = bit / shape.lane_bits;
        if (lane >= 256 || !(row + 1 == shape.rows ? shape.lanes->last_mask : shape.lanes->mask).test(lane)) continue;
      }
      const uint64_t byte = bit / 8;
      layout[row * shape.runs * shape.run_bytes + byte] =
          address + row * shape.row_stride + byte / shape.run_bytes * shape.run_stride + byte % shape.run_bytes;
    }
  }
  return layout;
}

Bytes bytes_of(const Footprint& shape, uint64_t address) {
  Bytes bytes;
  for (const auto& [packed, byte] : layout_of(shape, address)) bytes.insert(byte);
  return bytes;
}

bool meet(const Bytes& a, const Bytes& b) {
  return std::ranges::any_of(a, [&](uint64_t byte) { return b.contains(byte); });
}

bool holds(const Bytes& bytes, uint64_t begin, uint64_t end) {
  return begin < end && std::distance(bytes.lower_bound(begin), bytes.lower_bound(end)) == int64_t(end - begin);
}

TEST_F(CheckRanges, RunsAndExtentsAreThoseOfTheLanesThatAreOn) {
  for (int trial = 0; trial < 5000; ++trial) {
    LanePlan plan;
    const Footprint shape = any_footprint(plan);
    std::map<uint64_t, uint64_t> visited;
    shape.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t packed) {
      for (uint64_t i = 0; i < bytes; ++i) visited[packed + i] = offset + i;
    });
    ASSERT_EQ(visited, layout_of(shape)) << "trial " << trial;
    const Bytes bytes = bytes_of(shape, 0);
    ASSERT_EQ(shape.extent(), bytes.empty() ? 0 : *bytes.rbegin() + 1) << "trial " << trial;
    ASSERT_TRUE(visited.empty() || visited.rbegin()->first < shape.packed_bytes()) << "trial " << trial;
  }
}

TEST_F(CheckRanges, SharedBytesAreFoundJustWhenThereAreSome) {
  for (int trial = 0; trial < 10000; ++trial) {
    std::array<LanePlan, 2> plans;
    Footprint a = any_footprint(plans[0]);
    Footprint b = any_footprint(plans[1]);
    if (trial % 2 == 0) {  // columns of one matrix
      a = {below(10), 1 + below(5), 16};
      b = {below(10), 1 + below(5), 16};
    }
    const uint64_t a_address = below(100);
    const uint64_t b_address = below(100);
    const Bytes a_bytes = bytes_of(a, a_address);
    const Bytes b_bytes = bytes_of(b, b_address);
    const std::optional<Range> shared = shared_bytes(a_address, a, b_address, b);
    ASSERT_EQ(shared.has_value(), meet(a_bytes, b_bytes)) << "trial " << trial;
    const Range run = shared.value_or(Range{});
    ASSERT_TRUE(!shared || (holds(a_bytes, run.begin, run.end) && holds(b_bytes, run.begin, run.end))) << trial;
  }
}

TEST_F(CheckRanges, StretchesCoverAFootprintExactly) {
  for (int trial = 0; trial < 5000; ++trial) {
    const Footprint shape = any_shape();
    Bytes covered;
    for_each_stretch(500, shape, [&](const Stretch& stretch) {
      EXPECT_TRUE(stretch.count == 1 || stretch.stride > stretch.bytes);
      covered.merge(bytes_of(stretch));
    });
    ASSERT_EQ(covered, bytes_of(shape, 500)) << "trial " << trial;
  }
}

TEST_F(CheckRanges, ExtendingGivesTheUnionOrChangesNothing) {
  int joined = 0;
  for (int trial = 0; trial < 50000; ++trial) {
    const Stretch first = any_stretch(12);
    const Stretch next = any_stretch(40);
    Stretch both = first;
    if (!both.extend(next)) {
      ASSERT_EQ(both, first);
      continue;
    }
    Bytes want = bytes_of(first);
    want.merge(bytes_of(next));
    ASSERT_EQ(bytes_of(both), want) << "trial " << trial;
    ASSERT_TRUE(both.count == 1 || both.stride > both.bytes) << "trial " << trial;
    ++joined;
  }
  EXPECT_GT(joined, 1000);
}

TEST_F(CheckRanges, ALogKeepsTheBytesOfEachLineAndMode) {
  TouchLog log;
  for (const uint64_t span : {50, 3000, 100000}) {
    std::map<std::pair<const abi::Site*, Mode>, Bytes> want;
    for (int i = 0; i < 4000; ++i) {
      const Touch touch{any_stretch(span), &sites[below(3)], 0, static_cast<Mode>(below(3))};
      want[{touch.site, touch.mode}].merge(bytes_of(touch.where));
      log.add(touch);
    }
    decltype(want) kept;
    for (const Touch& touch : log.compacted()) kept[{touch.site, touch.mode}].merge(bytes_of(touch.where));
    EXPECT_EQ(kept, want);
    log.clear();
  }
}

TEST_F(CheckRanges, AWalkOverAMatrixIsOneTouchByRowsOrByColumns) {
  for (const bool by_rows : {true, false}) {
    TouchLog log;
    for (uint64_t i = 0; i < 10000; ++i)
      log.add({by_rows ? Stretch{4 * i, 4} : Stretch{i / 100 * 4, 4, 400, 100}, sites.data()});
    ASSERT_EQ(log.compacted().size(), 1);
    EXPECT_EQ(log.compacted()[0].where, (Stretch{0, 40000}));
  }
}

TEST_F(CheckRanges, EveryPairOfLinesInConflictIsFoundAndNoOther) {
  const auto clash = [](const Touch& a, const Touch& b) {
    return a.party != b.party && (a.mode != b.mode || a.mode == Mode::write);
  };
  for (int trial = 0; trial < 10000; ++trial) {
    std::vector<Touch> touches(2 + below(10));
    for (Touch& touch : touches) {
      touch = {any_stretch(trial % 2 == 0 ? 30 : 150), &sites[below(3)], static_cast<uint32_t>(below(4)),
               static_cast<Mode>(below(3))};
      if (trial % 3 == 0) touch.where = {1000 + 2 * touch.party + 8 * below(3), 2 + below(20) / 19, 8, 2 + below(3)};
    }
    std::set<std::pair<const abi::Site*, const abi::Site*>> want;
    for (const Touch& a : touches) {
      for (const Touch& b : touches) {
        if (clash(a, b) && meet(bytes_of(a.where), bytes_of(b.where))) want.insert(std::minmax(a.site, b.site));
      }
    }
    decltype(want) found;
    find_conflicts(touches, [&](const Conflict& conflict) {
      EXPECT_TRUE(clash(conflict.a, conflict.b));
      EXPECT_TRUE(holds(bytes_of(conflict.a.where), conflict.begin, conflict.end));
      EXPECT_TRUE(holds(bytes_of(conflict.b.where), conflict.begin, conflict.end));
      found.insert(std::minmax(conflict.a.site, conflict.b.site));
    });
    ASSERT_EQ(found, want) << "trial " << trial;
  }
}

TEST_F(CheckRanges, AHistoryFindsTheNewestAccessThatMeetsARange) {
  History history;
  std::vector<Range> all;
  for (uint64_t time = 1; time < 6000; ++time) {
    const uint64_t begin = 32 * below(300);
    all.push_back({begin, begin + 32 * (1 + below(2))});
    history.add(time, all.back(), {sites.data(), time}, {"", Mode::write, {begin}, {all.back().end - begin}}, true);

    const uint64_t after = below(time);
    const uint64_t byte = below(10000);
    uint64_t want = time;
    while (want > after && !all[want - 1].meets({byte, byte + 1})) --want;
    uint64_t found = after;
    history.find(after, {byte, byte + 1}, [&](const History::Past& past) {
      found = past.call;
      return true;
    });
    ASSERT_EQ(found, want);
  }
}

TEST_F(CheckRanges, AShadowKnowsWhichBytesAreUndefinedOrMixed) {
  constexpr uint64_t size = 1000;
  const auto state = [](Tag tag) { return tag == defined_tag ? 0 : 1 + (tag & mixed_bit); };
  Shadow shadow(size);
  std::vector<Tag> model(size, unread_tag);
  const auto first = [&](uint64_t begin, uint64_t end, int least) {
    while (begin < end && state(model[begin]) < least) ++begin;
    return begin;
  };
  for (int step = 0; step < 20000; ++step) {
    uint64_t begin = below(4) == 0 ? 0 : below(size);
    uint64_t end = begin + below(std::min<uint64_t>(size - begin, below(2) == 0 ? 70 : size) + 1);
    const std::span<Tag> range = std::span(model).subspan(begin, end - begin);
    const Tag tag = 4 + below(6);
    if (const uint64_t action = below(50); action < 25) {
      shadow.define(begin, end);
      std::ranges::fill(range, defined_tag);
    } else if (action < 35) {
      shadow.undefine(begin, end, tag);
      std::ranges::fill(range, tag);
    } else if (action < 40) {
      for (Tag& each : range) each = below(8) == 0 ? tag : defined_tag;
      shadow.store(begin, range);
    } else if (action < 49) {
      shadow.settle();
      ASSERT_EQ(shadow.defined_until(), first(0, size, 1));
    } else {
      shadow.reset(size);
      std::ranges::fill(model, unread_tag);
    }

    begin = below(size);
    end = begin + below(size - begin + 1);
    ASSERT_EQ(shadow.first_undefined(begin, end), first(begin, end, 1));
    ASSERT_EQ(shadow.first_mixed(begin, end), first(begin, end, 2));
    ASSERT_EQ(shadow.defined(begin, end), first(begin, end, 1) == end);
    uint64_t since = end;
    while (since > begin && model[since - 1] == defined_tag) --since;
    ASSERT_EQ(shadow.defined_since(begin, end), since);
    std::vector<Tag> tags(end - begin);
    shadow.load(begin, tags);
    ASSERT_TRUE(std::ranges::equal(tags, std::span(model).subspan(begin, end - begin), {}, state, state));
  }
}

TEST_F(CheckRanges, AMixKeepsItsOriginBesidePadding) {
  Shadow shadow(64);
  shadow.undefine(4, 8, 10 | mixed_bit);
  shadow.undefine(8, 64, 20);
  std::array<Tag, 64> tags{};
  shadow.load(0, tags);
  EXPECT_EQ(tags[4], 10 | mixed_bit);
  EXPECT_EQ(tags[32], 20);
}

}  // namespace
}  // namespace ascsim::check
