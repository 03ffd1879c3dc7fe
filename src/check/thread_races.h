// `thread-race`: two SIMT threads touch the same bytes, one of them writes, and nothing orders the two.
#pragma once

#include <bitset>

#include "check/core_log.h"
#include "check/thread_shadow.h"

namespace ascsim::check {

// A core's threads share one clock, which moves on at meetings. An access precedes another if a meeting of both threads
// came between. Flags cannot be followed exactly: whoever has polled is taken to see all that any fence has published.
class ThreadRaces final : public events::Observer {
 public:
  ThreadRaces(Block& block, Allocations& allocations, const CoreLog& log)
      : block_(block), allocations_(allocations), log_(log) {}

  void join(ThreadShadow& launch) { launch_ = &launch; }

  void on_begin() override;
  void on_threads(const events::ThreadRun& run) override;
  void on_threads_rest(const events::Step& step, bool ended) override;
  void on_thread_meeting(const events::ThreadMeeting& event) override;
  void on_thread_access(events::ThreadAccess& event) override;

 private:
  static constexpr uint32_t warps = abi::block_threads / abi::warp_threads;

  struct Line {
    Words* words;  // null: no thread writes there
    uint32_t number;
  };

  uint32_t tick();
  [[nodiscard]] Way way_of(const events::ThreadAccess& event) const;
  Line line_of(const events::ThreadAccess& event);
  [[nodiscard]] bool precedes(const Visit& past, const Visit& now) const;
  void visit(const events::ThreadAccess& event, Words& words, uint64_t word, Visit now, uint16_t digest);
  void keep_read(std::array<Visit, 2>& kept, Visit now) const;
  void note(const events::ThreadAccess& event, uint64_t word, const Visit& past, const Visit& now);

  Block& block_;
  Allocations& allocations_;
  const CoreLog& log_;
  ThreadShadow* launch_ = nullptr;
  const Sparse<ThreadShadow::Published>* published_ = nullptr;  // null until threads have run
  events::ThreadRun run_;

  uint32_t clock_ = 0;
  bool touched_ = false;  // since the clock last moved
  uint32_t block_met_ = 0;
  std::array<uint32_t, 2 * warps> met_{};  // a heap: the last meeting of each warp, each two warps, and so on
  uint32_t fenced_ = 0;
  std::bitset<warps> warps_fenced_;
  bool polled_ = false;
  bool met_cores_ = false;

  std::unique_ptr<Words> shared_;
  static constexpr Range no_words{UINT64_MAX, 0};
  Range shared_words_ = no_words;  // that have been visited
  std::vector<Line> lines_;
  ThreadShadow::Races races_;
};

}  // namespace ascsim::check
