// The findings for sets that have no wait.
#include "check/flag_pairs.h"

namespace ascsim::check {
namespace {

constexpr report::Kind kind = report::Kind::unpaired_flag;

std::string flag_name(abi::Flag flag) { return fmt::format("{}_{} {}", name(flag.from), name(flag.to), flag.id); }

}  // namespace

void FlagPairs::report_second_set(const events::Signal& signal, const Count& count) {
  if (!block_.is_new(signal.site, kind)) return;
  const bool with_queue = count.by_queue || signal.handed_over.site != nullptr;
  block_.add(
      signal.site, kind,
      fmt::format("sets flag {} again before any wait for it (sets so far: {}; waits: {}); the chip can hang",
                  flag_name(signal.flag), count.sets + 1, count.waits),
      {{location(count.set_at), fmt::format("{} set it here", count.set_at->call)},
       {{},
        with_queue ? "queues take their event IDs from the TPipe; take yours from FetchEventID or AllocEventID too"
                   : "add a WaitFlag between the two, or give the second another event ID"}});
}

void FlagPairs::on_end(bool returned) {
  for (const abi::Flag flag : used_) {
    const Count count = std::exchange(counts_[flag_number(flag)], {});
    // A queue's flags are its TPipe's to clear.
    if (!returned || count.sets <= count.waits || count.by_queue || !block_.is_new(count.set_at, kind)) continue;
    block_.add(count.set_at, kind,
               fmt::format("sets flag {}, and the kernel returns with no wait for it (sets: {}; waits: {})",
                           flag_name(flag), count.sets, count.waits),
               {{{}, "the flag stays set on the chip, where the core's next kernel passes a wait too early or hangs"},
                {{},
                 fmt::format("add WaitFlag<HardEvent::{}_{}>({}) before the kernel returns", name(flag.from),
                             name(flag.to), flag.id)}});
  }
  used_.clear();
}

}  // namespace ascsim::check
