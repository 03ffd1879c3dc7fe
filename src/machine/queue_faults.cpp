// The findings for each way to misuse a queue.
#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "machine/core.h"
#include "machine/queues.h"

namespace ascsim::machine {
namespace {

using Slot = Queues::Slot;
using State = Slot::State;
using Notes = std::vector<report::Note>;

constexpr abi::Fault misuse = abi::Fault::queue_misuse;

report::Note advice(std::string text) { return {{}, std::move(text)}; }

// The last thing that happened to a buffer.
report::Note history(const Slot& slot) {
  const auto at = [&](const abi::Site* site, const char* what) {
    return report::Note{location(site), fmt::format("the buffer at address {} {}", slot.buffer.begin, what)};
  };
  if (slot.state == State::queued) return at(slot.queued_at, "was enqueued here, and not dequeued");
  if (slot.state == State::held) return at(slot.changed_at, "was allocated here, and not freed");
  if (slot.changed_at != nullptr) return at(slot.changed_at, "was freed here");
  return at(slot.buffer.site, "was set up here, and not allocated since");
}

Notes histories(std::span<const Slot> slots) {
  Notes notes;
  std::ranges::transform(slots, std::back_inserter(notes), history);
  return notes;
}

}  // namespace

void Queues::no_such_queue(Core& core, abi::Queue handle) const {
  if (handle.serial == 0 || handle.first_slot >= queues_.size()) {
    core.fail(misuse, "is called on a queue that has no buffers",
              {advice("call InitBuffer on the queue first, for at least one buffer")});
  }
  const Queue& successor = queues_[handle.first_slot];
  const report::Note taken{location(successor.site), "they were given away here"};
  if (successor.shared) {
    core.fail(abi::Fault::unsupported, "uses buffer handles that two queues share, which ascsim does not support",
              {taken});
  }
  core.fail(misuse, "is called on a queue that lost its buffers after a Reset or Destroy",
            {taken, advice("call InitBuffer on this queue again")});
}

void Queues::none_free(Core& core, const Queue& queue) {
  Notes notes = histories(slots_of(queue));
  notes.push_back({location(queue.site), "call FreeTensor first, or give the queue more buffers here"});
  core.fail(misuse,
            queue.count == 1 ? "finds the queue's only buffer in use"
                             : fmt::format("finds all {} buffers of the queue in use", queue.count),
            std::move(notes));
}

void Queues::full(Core& core, const Queue& queue) {
  Notes notes;
  for (const Slot& slot : slots_of(queue)) {
    if (slot.state == State::queued) notes.push_back(history(slot));
  }
  notes.push_back(advice("call DeQue first, or raise the depth in the queue's type"));
  core.fail(misuse, fmt::format("finds the queue full: its depth is {}", queue.shape.depth), std::move(notes));
}

void Queues::empty(Core& core, const Queue& queue) {
  Notes notes = histories(slots_of(queue));
  notes.push_back(advice("each DeQue needs an EnQue of its own before it"));
  core.fail(misuse, "finds the queue empty", std::move(notes));
}

Slot* Queues::slot_anywhere(abi::Buffer buffer) {
  const auto found = std::ranges::find_if(
      slots_, [&](const Slot& slot) { return slot.owner.serial != 0 && same_buffer(slot.buffer, buffer); });
  return found == slots_.end() ? nullptr : &*found;
}

void Queues::wrong_tensor(Core& core, const Queue& queue, abi::Buffer buffer) {
  for (const Slot& slot : slots_of(queue)) {
    if (!same_buffer(slot.buffer, buffer)) continue;
    const char* problem = slot.state == State::free     ? "is already freed"
                          : slot.state == State::queued ? "is still in the queue"
                                                        : "is not in the queue";
    core.fail(misuse, fmt::format("is given a tensor that {}", problem), {history(slot)});
  }
  if (buffer.site == nullptr) {
    core.fail(misuse, "is given a tensor that has no memory", {advice("take the tensor from AllocTensor or DeQue")});
  }
  core.fail(misuse,
            slot_anywhere(buffer) != nullptr ? "is given a tensor of another queue"
                                             : "is given a tensor that belongs to no queue",
            {{location(buffer.site), "the tensor's buffer is set up here"},
             {location(queue.site), "this queue's buffers are set up here"}});
}

// Assumed: between the same two pipes the flag comes out the same, so the chip gets this mix-up right.
Slot& Queues::freed_through_other_queue(Core& core, const Queue& queue, abi::Buffer buffer) {
  Slot* slot = slot_anywhere(buffer);
  if (slot == nullptr || slot->state != State::held || route_index(route_of(*slot)) != route_index(queue.shape.route)) {
    wrong_tensor(core, queue, buffer);
  }
  core.complain(report::Severity::warning, report::Kind::queue_misuse,
                "is given a tensor of another queue on the same position",
                {history(*slot), advice("free a tensor through the queue that it came from")});
  return *slot;
}

void Queues::wrong_route(Core& core, const Slot& slot, abi::Route route) {
  core.fail(misuse,
            fmt::format("waits for {}, and the tensor was enqueued with {}", event_name(route),
                        event_name(route_of_flag(slot.flag))),
            {history(slot), advice("give EnQue and DeQue the same two positions")});
}

void Queues::unprotected(Core& core, const Slot& slot) const {
  const abi::Route route = route_of_flag(slot.flag);
  Notes notes = ids_.takers(route);
  notes.insert(notes.begin(), history(slot));
  notes.push_back(advice(fmt::format(
      "one position serves {} buffers at a time: merge buffers, or call FreeAllEvent on queues that are done",
      abi::flag_ids)));
  core.fail(abi::Fault::capacity,
            fmt::format("reuses a buffer that was freed while all {} event IDs of {} were taken", abi::flag_ids,
                        event_name(route)),
            std::move(notes));
}

void Queues::too_many_live(Core& core, const Slot& newest) const {
  Notes notes;
  for (const Slot& slot : slots_) {
    if (&slot == &newest || !slot.counted || route_index(route_of(slot)) != route_index(route_of(newest))) continue;
    notes.push_back({location(slot.changed_at), fmt::format("the one at address {} is from here", slot.buffer.begin)});
  }
  notes.push_back(advice("the chip can hang if all are queued at once, or allocated again; merge some, or use TBuf"));
  core.complain(
      report::Severity::warning, report::Kind::capacity,
      fmt::format("makes {} tensors live on one position, which has {} event IDs", abi::flag_ids + 1, abi::flag_ids),
      std::move(notes));
}

}  // namespace ascsim::machine
