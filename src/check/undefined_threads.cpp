// Follows undefined data through the loads, stores, atomic operations and shuffles of SIMT threads.
#include "check/definedness.h"
#include "events/threads.h"

namespace ascsim::check {

using events::Mode;

void Definedness::on_thread_access(events::ThreadAccess& event) {
  const events::Access& access = event.access;
  if (event.line == thread_lines_.size()) [[unlikely]]
    thread_lines_.push_back(shadow_behind(access));
  Shadow* shadow = thread_lines_[event.line];
  event.defined_end = shadow == nullptr ? UINT64_MAX : event.allocation + shadow->defined_until();
  if (shadow == nullptr) return;
  const uint64_t begin = access.operand.address - event.allocation;
  const uint64_t end = begin + access.footprint.run_bytes;
  if (access.mode == Mode::write || event.bits) {
    if (event.stored > abi::defined_data) return assign(access, tag_of_taint(event.stored, event.site));
    if (shadow->defined_in_word(begin, end)) return;
    if (access.space != abi::Space::gm) on_chip(access.space).touched = std::max(on_chip(access.space).touched, end);
    return shadow->define(begin, end);
  }
  const Tag tag = shadow->defined_in_word(begin, end) ? defined_tag : tag_of_load(access, event.site);
  if (tag == defined_tag) return;
  if (access.mode == Mode::read) {
    event.loaded = taint_of(tag);
  } else if (event.signals) {
    // An atomic that signals, and whose stored bits are not known beforehand, stores only if its comparison holds.
    report_steering(event.site, "compares with an undefined value", tag);
    assign(access, defined_tag);
  } else {
    assign(access, mixed(tag, event.site));
  }
}

abi::Taint Definedness::on_missing_lane(const events::Step& step) {
  return taint_of(tag_of_story(step.site, "reads a lane that is not active"));
}

}  // namespace ascsim::check
