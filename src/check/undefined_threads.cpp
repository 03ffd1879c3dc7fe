// Follows undefined data through the loads, stores, atomic operations and shuffles of SIMT threads.
#include "check/definedness.h"
#include "events/threads.h"

namespace ascsim::check {

using events::Mode;

void Definedness::on_thread_access(events::ThreadAccess& event) {
  const events::Access& access = event.access;
  if (access.mode == Mode::write || event.bits) return assign(access, tag_of_taint(event.stored, event.site));
  const Tag tag = tag_of_load(access, event.site);
  if (tag == defined_tag) return;
  if (access.mode == Mode::read) {
    event.loaded = taint_of(tag);
  } else {
    assign(access, mixed(tag, event.site));
  }
}

abi::Taint Definedness::on_missing_lane(const events::Step& step) {
  return taint_of(tag_of_story(step.site, "reads a lane that is not active"));
}

}  // namespace ascsim::check
