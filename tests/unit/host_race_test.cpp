// The host-race check against a model that keeps every edge and every byte, and the bounds on what it holds.
#include "check/host_race.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace ascsim::check {
namespace {

using events::Mode;

constexpr abi::Site first_site{"a.cpp", "first", 1, 1};
constexpr abi::Site second_site{"a.cpp", "second", 2, 1};
constexpr Operation first{&first_site, Operation::Kind::kernel};
constexpr Operation second{&second_site, Operation::Kind::kernel};

struct Checker {
  std::vector<report::Finding> findings;
  HostRace races{[](uint64_t /*address*/) { return Region{0, 1 << 30}; },
                 [this](const report::Finding& finding) { findings.push_back(finding); }};
};

std::vector<Touch> writes(uint64_t begin, uint64_t bytes) { return {{.where = {begin, bytes}, .mode = Mode::write}}; }

bool share_bytes(const Touch& a, const Touch& b) {
  if (a.mode == b.mode && a.mode != Mode::write) return false;
  const auto bytes = [](const Stretch& where) {
    std::bitset<512> set;
    for (uint64_t i = 0; i < where.count * where.bytes; ++i) {
      set.set(where.begin + i / where.bytes * where.stride + i % where.bytes);
    }
    return set;
  };
  return (bytes(a.where) & bytes(b.where)).any();
}

using LinePairs = std::set<std::pair<uint32_t, uint32_t>>;

// A random program of three streams and the host. `timing` decides when each kernel ends.
class RandomProgram {
 public:
  RandomProgram(unsigned seed, unsigned timing) : random_(seed), timing_(timing) {
    for (uint32_t line = 1; line <= 8; ++line) sites_.push_back({"a.cpp", "call", line, 1});
    for (int step = 0; step < 60; ++step) {
      const StreamId stream = static_cast<StreamId>(random_() % 4) - 1;
      const unsigned choice = random_() % 10;
      if (choice < 6) {
        operate(stream);
      } else if (choice < 8 && stream != host_stream) {
        events_.emplace_back(checker_.races.end_of(stream), known_[stream]);
      } else if (!events_.empty()) {
        const auto& [clock, known] = events_[random_() % events_.size()];
        checker_.races.order_after(stream, clock);
        known_[stream].insert(known.begin(), known.end());
      }
      if (timing_() % 4 == 0) finish_one();
    }
    while (!running_.empty()) finish_one();
  }

  [[nodiscard]] const LinePairs& expected() const { return expected_; }

  [[nodiscard]] LinePairs found() const {
    LinePairs pairs;
    for (const report::Finding& finding : checker_.findings) {
      pairs.emplace(finding.notes.front().location.line, finding.location.line);
    }
    return pairs;
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const report::Finding& finding : checker_.findings) {
      text += finding.message;
      for (const report::Note& note : finding.notes) text += note.message;
    }
    return text;
  }

 private:
  void operate(StreamId stream) {
    const abi::Site& site = sites_[random_() % sites_.size()];
    Touch touch{.where = {random_() % 24 * 8, 8 + random_() % 2}, .mode = static_cast<Mode>(random_() % 3)};
    if (random_() % 3 == 0) touch.where = {touch.where.begin, 8, 16 + random_() % 3 * 8, 2 + random_() % 4};
    for (size_t other = 0; other < done_.size(); ++other) {
      const bool ordered = known_[stream].contains(other) || known_[host_stream].contains(other);
      if (!ordered && share_bytes(done_[other].second, touch)) expected_.emplace(done_[other].first, site.line);
    }
    known_[stream].insert(done_.size());
    done_.emplace_back(site.line, touch);
    running_.emplace_back(checker_.races.issue(stream, {&site}), touch);
  }

  void finish_one() {
    if (running_.empty()) return;
    std::swap(running_[timing_() % running_.size()], running_.back());
    checker_.races.finish(running_.back().first, {running_.back().second});
    running_.pop_back();
  }

  std::mt19937 random_;
  std::mt19937 timing_;
  std::vector<abi::Site> sites_;
  Checker checker_;
  std::vector<std::pair<uint32_t, Touch>> done_;
  std::map<StreamId, std::set<size_t>> known_;  // the operations that each stream comes after
  std::vector<std::pair<HostRace::Clock, std::set<size_t>>> events_;
  std::vector<std::pair<HostRace::Id, Touch>> running_;
  LinePairs expected_;
};

TEST(HostRace, AgreesWithTheModelWhateverTheTiming) {
  size_t races = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const RandomProgram program(seed, 0);
    ASSERT_EQ(program.found(), program.expected()) << "seed " << seed;
    ASSERT_EQ(RandomProgram(seed, 1).text(), program.text()) << "seed " << seed;
    races += program.expected().size();
  }
  EXPECT_GT(races, 2000U);
}

TEST(HostRace, MergesRepeatedAndAdjacentLaunches) {
  Checker checker;
  for (uint64_t i = 0; i < 100'000; ++i) {
    checker.races.perform(0, first, writes(i % 3 * 128, 64));
    checker.races.perform(1, second, writes(4096 + i * 64, 64));
  }
  EXPECT_LT(checker.races.size(), 10U);
  EXPECT_TRUE(checker.findings.empty());
  checker.races.perform(host_stream, first, writes(4096 + 70'000 * 64, 1));
  EXPECT_EQ(checker.findings.size(), 1U);
}

TEST(HostRace, HoldsABoundedNumberOfScatteredTouches) {
  Checker checker;
  for (uint64_t i = 0; i < 2 * TouchHistory::max_records; ++i) {
    checker.races.perform(0, first, writes(i * 128, 64));
    checker.races.perform(1, second, writes(i * 128 + 64, 64));
  }
  EXPECT_LE(checker.races.size(), 2 * (TouchHistory::max_records + 1));
  EXPECT_TRUE(checker.findings.empty());
  checker.races.order_after(host_stream, checker.races.end_of_all());
  EXPECT_EQ(checker.races.size(), 0U);
}

TEST(HostRace, DoesNotPileUpBehindAKernelThatKeepsRunning) {
  Checker checker;
  const HostRace::Id running = checker.races.issue(0, first);
  for (size_t i = 0; i < HostRace::max_backlog / 2; ++i) checker.races.perform(1, second, writes(0, 64));
  EXPECT_LT(checker.races.size(), 10U);
  checker.races.finish(running, writes(63, 1));
  EXPECT_EQ(checker.findings.size(), 1U);
}

TEST(HostRace, KeepsClocksShortAsStreamsComeAndGo) {
  Checker checker;
  for (StreamId stream = 1; stream < 1000; ++stream) {
    checker.races.perform(stream, first, writes(0, 64));
    checker.races.order_after(0, checker.races.end_of(stream));
    checker.races.order_after(host_stream, checker.races.end_of(stream));
  }
  EXPECT_EQ(checker.races.end_of(0).size(), 1U);
  EXPECT_TRUE(checker.findings.empty());
}

}  // namespace
}  // namespace ascsim::check
