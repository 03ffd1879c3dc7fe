// Compares each access of a vector function with the last load and the last store of the same 32-byte blocks.
#include "check/register_races.h"

namespace ascsim::check {
namespace {

constexpr std::array kind_names{"VEC_LOAD", "VEC_STORE", "SCALAR_LOAD", "SCALAR_STORE"};

constexpr size_t vector_store = 1;

constexpr bool is_store(size_t kind) { return kind % 2 != 0; }

}  // namespace

void RegisterRaces::on_memory_barrier(const events::MemoryBarrier& barrier) {
  for (size_t before = 0; before < kinds; ++before) {
    for (size_t after = 0; after < kinds; ++after) {
      if ((barrier.before >> before & barrier.after >> after & 1) != 0) fenced_[before][after] = now_;
    }
  }
}

void RegisterRaces::on_register_access(events::RegisterAccess& event) {
  const bool stores = event.access.mode != events::Mode::read;
  const size_t kind = (event.carrier == nullptr ? 2 : 0) + (stores ? 1 : 0);
  const uint64_t begin = event.access.operand.address, end = begin + event.access.footprint.run_bytes;
  const Past own{++now_, event.call, event.site, event.carrier, begin, end, kind};
  const auto races = [&](const Past& past) {
    // Documented: two accesses through one register keep their order. So do two scalar ones, which have none.
    // Assumed: loads end in order, so a store follows every load up to the last that its data depends on.
    return past.time > fenced_[past.kind][kind] && past.begin < end && begin < past.end &&
           past.carrier != own.carrier && past.call != own.call &&
           (is_store(past.kind) || (past.carrier != nullptr && past.call > event.newest_load));
  };
  const size_t first = begin / abi::block_bytes, stop = (end - 1) / abi::block_bytes + 1;
  for (std::vector<Past>& last : last_) last.resize(std::max(last.size(), stop));
  for (size_t block = first; block < stop; ++block) {
    if (races(last_[1][block])) report(event, kind, last_[1][block]);
    if (stores && races(last_[0][block])) report(event, kind, last_[0][block]);
    last_[stores ? 1 : 0][block] = own;
  }
}

void RegisterRaces::report(const events::RegisterAccess& event, size_t kind, const Past& past) {
  fenced_[past.kind][kind] = now_ - 1;  // as if the advice were taken
  // The documentation asks for a barrier between two vector stores too, but the vendor's samples do without.
  const auto severity = kind == vector_store && past.kind == kind ? report::Severity::warning : report::Severity::error;
  if (!block_.is_new(event.site, report::Kind::pipe_race, severity)) return;
  const events::Access& access = event.access;
  const uint64_t begin = std::max(past.begin, access.operand.address);
  const uint64_t end = std::min(past.end, access.operand.address + access.footprint.run_bytes);
  block_.add(
      event.site, report::Kind::pipe_race,
      fmt::format("{} Unified Buffer that {} in the same vector function may still be {}", events::verb(access.mode),
                  other_subject(past.site), is_store(past.kind) ? "writing" : "reading"),
      {{location(past.site), fmt::format("{} here{}: {}", is_store(past.kind) ? "written" : "read",
                                         past.site == event.site ? " on an earlier trip" : "",
                                         describe_bytes(begin, end, access.space, access.operand.buffer))},
       {{},
        fmt::format("add LocalMemBar<MemType::{}, MemType::{}>(), or asc_mem_bar, between the two",
                    kind_names[past.kind], kind_names[kind])}},
      severity);
}

}  // namespace ascsim::check
