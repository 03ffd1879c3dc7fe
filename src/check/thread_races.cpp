// Compares each access of a thread with the last write and two of the reads of its words.
#include "check/thread_races.h"

#include <bit>

namespace ascsim::check {
namespace {

using abi::Space;
using abi::warp_threads;
using events::Mode;
using Kind = abi::Meeting::Kind;

bool is_store(Way way) { return way == Way::write || way == Way::fenced_write; }

// A plain load of a flag may be stale, and programs that make one go on to an atomic operation.
bool clash(Way a, Way b) {
  const auto [low, high] = std::minmax(a, b);
  if (low == Way::none || high <= Way::poll) return false;
  if (low == Way::read) return high != Way::signal;
  return low == Way::write || high == Way::write || (low == Way::fenced_write && high == Way::fenced_write);
}

uint16_t digest_of(const events::ThreadAccess& event) {
  if (!event.bits) return 0;
  return (*event.bits + event.access.footprint.run_bytes) * 0x9E3779B97F4A7C15 >> 48 | 1;
}

}  // namespace

void ThreadRaces::on_begin() {
  if (std::exchange(published_, nullptr) == nullptr) return;
  clock_ = block_met_ = fenced_ = 0;
  touched_ = polled_ = false;
  met_ = {};
  for (uint64_t word = shared_words_.begin; word < shared_words_.end; ++word) {
    shared_->writes[word] = {};
    shared_->reads[word] = {};
  }
  shared_words_ = no_words;
}

uint32_t ThreadRaces::tick() {
  if (std::exchange(touched_, false) && clock_ < Visit::end_of_time) ++clock_;
  return clock_;
}

void ThreadRaces::on_threads(const events::ThreadRun& run) {
  run_ = run;
  lines_.clear();
  met_cores_ = log_.has_met_others();
  if (!run.starts) return;
  if (published_ == nullptr) published_ = &launch_->published();
  block_met_ = tick();  // the vector pipe finishes one call before it starts the next
  warps_fenced_.reset();
}

void ThreadRaces::on_threads_rest(const events::Step& /*step*/, bool /*ended*/) {
  if (!races_.empty()) launch_->submit(races_);
}

// Lanes cannot pass each other at a warp function either, so each counts as a meeting of its whole warp.
void ThreadRaces::on_thread_meeting(const events::ThreadMeeting& event) {
  const abi::Meeting& meeting = event.meeting;
  const uint32_t now = tick();
  if (meeting.span == abi::block_threads) {
    block_met_ = now;
    return;
  }
  const bool fences = meeting.kind == Kind::fence || meeting.kind == Kind::device_fence;
  for (uint32_t warp = event.first / warp_threads; warp * warp_threads < event.end; ++warp) {
    for (uint32_t node = warps + warp, span = warp_threads; span <= std::max(meeting.span, warp_threads);
         node /= 2, span *= 2)
      met_[node] = now;
    if (fences) warps_fenced_.set(warp);
  }
  if (fences) fenced_ = now;
  if (meeting.kind == Kind::device_fence) (*published_)[block_.core().index].writes = now;
}

[[gnu::always_inline]] inline bool ThreadRaces::precedes(const Visit& past, const Visit& now) const {
  if (past.core == now.core) {
    const uint32_t shared_node = (warps + now.thread / warp_threads) >>
                                 std::bit_width(static_cast<uint32_t>(past.thread ^ now.thread) / warp_threads);
    if (past.thread == now.thread || past.time < std::max({block_met_, met_[shared_node], polled_ ? fenced_ : 0}))
      return true;
  } else if (met_cores_) {
    return true;  // the logs of the cores know their barriers
  }
  const ThreadShadow::Published& published = (*published_)[past.core];
  return polled_ && (past.time < published.writes || (past.how() <= Way::poll && past.time < published.reads));
}

Way ThreadRaces::way_of(const events::ThreadAccess& event) const {
  if (event.access.mode == Mode::read) return event.signals ? Way::poll : Way::read;
  if (event.signals) return Way::signal;
  if (event.access.mode == Mode::atomic) return Way::accumulate;
  return warps_fenced_[event.thread / warp_threads] ? Way::fenced_write : Way::write;
}

ThreadRaces::Line ThreadRaces::line_of(const events::ThreadAccess& event) {
  const bool global = event.access.space == Space::gm;
  if (global && event.allocation_bytes == 0) return {};
  if (!global && shared_ == nullptr) shared_ = std::make_unique<Words>(block_.core().memory(Space::ub).size());
  return {global ? &launch_->words_of(event.allocation, event.allocation_bytes) : shared_.get(),
          launch_->number_of({event.site, run_.grid, run_.threads})};
}

void ThreadRaces::on_thread_access(events::ThreadAccess& event) {
  const events::Access& access = event.access;
  const bool global = access.space == Space::gm;
  const Way way = way_of(event);
  if (event.polls) polled_ = true;
  // A load has its value before a later atomic operation can tell another thread to go on.
  if (way == Way::signal || (way == Way::accumulate && global))
    (*published_)[block_.core().index].reads.store(clock_ + 1, std::memory_order_relaxed);
  if (event.line == lines_.size()) [[unlikely]]
    lines_.push_back(line_of(event));
  const Line& line = lines_[event.line];
  if (line.words == nullptr || clock_ == Visit::end_of_time) return;

  touched_ = true;
  Visit now{
      static_cast<uint64_t>(block_.core().index), event.thread, line.number, clock_, 0, static_cast<uint64_t>(way)};
  const uint64_t begin = access.operand.address - event.allocation;
  const uint64_t end = begin + access.footprint.run_bytes;
  if (!global) shared_words_ = {std::min(shared_words_.begin, begin / 4), std::max(shared_words_.end, (end + 3) / 4)};
  for (uint64_t word = begin / 4; word * 4 < end; ++word) {
    now.bytes = 0xF << (std::max(begin, 4 * word) % 4) & 0xF >> (4 * word + 4 - std::min(end, 4 * word + 4));
    const auto lock = global ? std::unique_lock(ThreadShadow::lock_of(event.allocation + 4 * word))
                             : std::unique_lock<ThreadShadow::Lock>();
    visit(event, *line.words, word, now, digest_of(event));
  }
}

[[gnu::always_inline]] inline void ThreadRaces::visit(const events::ThreadAccess& event, Words& words, uint64_t word,
                                                      Visit now, uint16_t digest) {
  const auto rivals = [&](const Visit& past) { return (past.bytes & now.bytes) != 0 && !precedes(past, now); };
  Visit& written = words.writes[word];
  const bool unordered = rivals(written);
  if (unordered && clash(written.how(), now.how())) {
    const bool same_value = is_store(written.how()) && is_store(now.how()) && written.bytes == now.bytes &&
                            digest != 0 && digest == words.digests[word];
    if (!same_value) note(event, word, written, now);
  }
  if (now.how() <= Way::poll) {
    if (!words.any_read.load(std::memory_order_relaxed)) words.any_read = true;
    keep_read(words.reads[word], now);
    return;
  }
  if (words.any_read.load(std::memory_order_relaxed)) {
    for (const Visit& read : words.reads[word]) {
      if (clash(read.how(), now.how()) && rivals(read)) note(event, word, read, now);
    }
  }
  // A thread's own atomic operation must not hide its store from the atomic operations of others.
  if (is_store(written.how()) && !is_store(now.how())) {
    words.any_read = true;
    keep_read(words.reads[word], written);
  }
  // The lowest thread stays, so that the report does not depend on which block ran first.
  if (unordered && written.rank() < now.rank()) return;
  written = now;
  words.digests[word] = digest;
}

// The lowest reader stays, and the next one, from another block if there is one.
[[gnu::always_inline]] inline void ThreadRaces::keep_read(std::array<Visit, 2>& kept, Visit now) const {
  std::array<Visit, 3> all{now};
  size_t count = 1;
  for (const Visit& past : kept) {
    if (past.bytes != 0 && !precedes(past, now)) all[count++] = past;
  }
  if (count > 1) std::ranges::sort(std::span(all).first(count), {}, &Visit::rank);
  kept = {all[0], count == 3 && all[1].core == all[0].core && all[2].core != all[0].core ? all[2] : all[1]};
}

[[gnu::cold]] void ThreadRaces::note(const events::ThreadAccess& event, uint64_t word, const Visit& past,
                                     const Visit& now) {
  const auto bytes = static_cast<uint32_t>(past.bytes & now.bytes);
  const uint64_t begin = event.allocation + 4 * word + std::countr_zero(bytes);
  const uint64_t end = event.allocation + 4 * word + std::bit_width(bytes);
  const events::Access& access = event.access;
  const bool rising = past.rank() < now.rank();
  ThreadShadow::Race race{rising ? past : now, rising ? now : past, access.space, begin - event.allocation};
  const auto [found, added] = races_.try_emplace(
      std::minmax<uint32_t>({static_cast<uint32_t>(past.line), static_cast<uint32_t>(now.line)}), race);
  if (!added && found->second.rank() <= race.rank()) return;
  if (access.space == Space::gm) {
    race.bytes = allocations_.describe(begin, end);
    allocations_.add_origin(begin, race.origin);
  } else {
    race.bytes = describe_bytes(begin, end, access.space, access.operand.buffer);
  }
  found->second = std::move(race);
}

}  // namespace ascsim::check
