// Hands out shadow words, and puts races between threads into words.
#include "check/thread_shadow.h"

#include <sys/mman.h>

#include <new>

namespace ascsim::check {
namespace {

bool reads(const Visit& visit) { return visit.how() <= Way::poll; }

const char* advice(const Visit& a, const Visit& b) {
  const bool both_store = !reads(a) && !reads(b) && a.how() < Way::accumulate && b.how() < Way::accumulate;
  if (a.core != b.core) {
    return both_store ? "give each thread its own element, or use an atomic operation"
                      : "blocks run in any order: use a second launch, or call asc_threadfence() and then pass a flag "
                        "with atomic operations";
  }
  return both_store
             ? "give each thread its own element, use an atomic operation, or put asc_syncthreads() between the two"
             : "put asc_syncthreads() between the two";
}

}  // namespace

std::shared_ptr<void> map_zeros(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Huge pages are quicker to touch, and would waste memory on a small table.
  madvise(memory, bytes, bytes >= size_t{16} << 20 ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

Words& ThreadShadow::words_of(uint64_t allocation, uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  return words_.try_emplace(allocation, bytes).first->second;
}

uint32_t ThreadShadow::number_of(const Line& line) {
  const std::scoped_lock lock(mutex_);
  const size_t number = std::ranges::find(lines_, line.site, &Line::site) - lines_.begin();
  if (number == lines_.size() && number < Visit::lines)
    lines_.push_back({number == Visit::lines - 1 ? kernel_.site : line.site, line.grid, line.threads});
  return std::min<size_t>(number, Visit::lines - 1);
}

const Sparse<ThreadShadow::Published>& ThreadShadow::published() {
  const std::scoped_lock lock(mutex_);
  if (!published_) published_.emplace(size_t{1} << 17);
  return *published_;
}

void ThreadShadow::submit(Races& races) {
  const std::scoped_lock lock(mutex_);
  for (auto& [lines, race] : races) {
    const auto [found, added] = races_.try_emplace(lines, race);
    if (race.rank() < found->second.rank()) found->second = std::move(race);
  }
  races.clear();
}

report::Finding ThreadShadow::describe(const Race& race) const {
  // The finding is at the later line; on one line, at the write.
  const auto place = [&](const Visit& visit) {
    return std::tuple(lines_[visit.line].site->line, !reads(visit), lines_[visit.line].site->column, visit.rank());
  };
  const bool swapped = place(race.first) > place(race.second);
  const Visit& own = swapped ? race.first : race.second;
  const Visit& other = swapped ? race.second : race.first;
  const auto who = [&](const Visit& visit) {
    const Line& line = lines_[visit.line];
    return events::name_of("thread", visit.thread, line.threads) + " of " +
           events::name_of("block", visit.core, line.grid);
  };
  const abi::Site* site = lines_[own.line].site;
  Notes notes{{location(lines_[other.line].site),
               fmt::format("{} here, by {}: {}", reads(other) ? "read" : "written", who(other), race.bytes)}};
  notes.insert(notes.end(), race.origin.begin(), race.origin.end());
  notes.push_back({{}, advice(own, other)});
  notes.push_back({{}, "in " + who(own)});
  return {report::Severity::error,
          report::Kind::thread_race,
          location(site),
          fmt::format("{} {} {} that another thread may be {}", events::subject(site), reads(own) ? "reads" : "writes",
                      race.space == abi::Space::gm ? "Global Memory" : "Unified Buffer",
                      reads(other) ? "reading" : "writing"),
          std::move(notes),
          kernel_.name,
          {false, static_cast<int64_t>(own.core)},
          1};
}

std::vector<report::Finding> ThreadShadow::findings() const {
  std::vector<report::Finding> findings;
  findings.reserve(races_.size());
  for (const auto& [lines, race] : races_) findings.push_back(describe(race));
  std::ranges::sort(findings, {}, [](const report::Finding& finding) {
    return std::tie(finding.location, finding.notes.front().location);
  });
  return findings;
}

}  // namespace ascsim::check
