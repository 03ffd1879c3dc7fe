// Turns locks and unlocks into signals between pipes, and the entry points of abi/mutex.h.
#include "machine/mutexes.h"

#include <utility>

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim::machine {
namespace {

using Kind = events::Signal::Kind;

// Documented: the system keeps the IDs from here on.
constexpr uint32_t users_ids = 28;

void misuse(Core& core, std::string message, std::vector<report::Note> notes) {
  core.complain(report::Severity::error, report::Kind::unpaired_flag, std::move(message), std::move(notes));
}

std::string manner(abi::MutexUse use) {
  return fmt::format("on PIPE_{}{}", name(use.pipe), use.blocking ? "" : " without blocking");
}

}  // namespace

void Mutexes::reset() {
  if (std::exchange(used_, false)) mutexes_ = {};
}

Mutexes::Mutex& Mutexes::find(Core& core, abi::MutexUse use) {
  isa::require_range("id", use.id, 0, abi::mutex_ids - 1);
  if (use.pipe == abi::Pipe::all || name(use.pipe).empty()) core.fail(abi::Fault::bad_parameter, "needs a single pipe");
  used_ = true;
  return mutexes_[use.id];
}

// Each unlock follows the one before, so the last stands for all. Documented: a pipe does not wait for its own.
void Mutexes::follow_unlocks(Core& core, const Mutex& mutex, abi::MutexUse use) {
  if (mutex.unlocks == 0 || mutex.unlocked_by == use.pipe) return;
  core.pass_mutex(Kind::lock, {mutex.unlocked_by, use.pipe, static_cast<int32_t>(use.id)}, mutex.unlocks);
}

void Mutexes::lock(Core& core, abi::MutexUse use) {
  Mutex& mutex = find(core, use);
  if (mutex.locked_at != nullptr) {
    misuse(core, fmt::format("locks mutex {}, which is still locked; the chip's behaviour is then undefined", use.id),
           {{location(mutex.locked_at), fmt::format("it was locked here, {}", manner(mutex.use))},
            {{}, "unlock it between the two, or give the second another ID"}});
  }
  mutex.locked_at = core.site();
  mutex.use = use;
  if (use.blocking) follow_unlocks(core, mutex, use);
}

void Mutexes::unlock(Core& core, abi::MutexUse use) {
  Mutex& mutex = find(core, use);
  const abi::Site* locked_at = std::exchange(mutex.locked_at, nullptr);
  if (locked_at == nullptr) {
    misuse(core, fmt::format("unlocks mutex {}, which is not locked", use.id),
           {{{}, "lock it first, on the same pipe"}});
  } else if (use.pipe != mutex.use.pipe || use.blocking != mutex.use.blocking) {
    misuse(core, fmt::format("unlocks mutex {} {}, and it was locked {}", use.id, manner(use), manner(mutex.use)),
           {{location(locked_at), "it was locked here"}, {{}, "give both calls the same pipe and mode"}});
  }
  // Assumed: while an unlock waits for the earlier ones, so does the later work of its pipe.
  const bool followed = locked_at != nullptr && mutex.use.blocking && mutex.use.pipe == use.pipe;
  if (!followed) follow_unlocks(core, mutex, use);
  mutex.unlocked_by = use.pipe;
  core.pass_mutex(Kind::unlock, {use.pipe, use.pipe, static_cast<int32_t>(use.id)}, ++mutex.unlocks);
}

void Mutexes::finish(Core& core) const {
  if (!used_) return;
  for (const Mutex& mutex : mutexes_) {
    if (mutex.locked_at == nullptr) continue;
    Core::enter(mutex.locked_at);
    misuse(core, fmt::format("locks mutex {}, and the kernel returns without unlocking it", mutex.use.id),
           {{{}, fmt::format("unlock it {} before the kernel returns", manner(mutex.use))}});
  }
}

uint32_t Mutexes::take_id(Core& core) {
  used_ = true;
  for (uint32_t id = 0; id < users_ids; ++id) {
    if (mutexes_[id].taken_at != nullptr) continue;
    mutexes_[id].taken_at = core.site();
    return id;
  }
  core.fail(abi::Fault::capacity, fmt::format("finds all {} mutex IDs taken", users_ids),
            {{location(mutexes_[users_ids - 1].taken_at), "the last was taken here"},
             {{}, "call ReleaseMutexID once an ID is no longer needed"}});
}

void Mutexes::release_id(Core& core, uint32_t id) {
  if (id >= users_ids || std::exchange(mutexes_[id].taken_at, nullptr) == nullptr)
    core.warn(abi::Fault::bad_parameter, fmt::format("is given ID {}, which AllocMutexID has not handed out", id));
}

}  // namespace ascsim::machine

namespace ascsim::abi {

using machine::Core;

void lock_mutex(MutexUse use, const Site* site) {
  Core& core = Core::enter(site);
  core.buffers().mutexes().lock(core, use);
}

void unlock_mutex(MutexUse use, const Site* site) {
  Core& core = Core::enter(site);
  core.buffers().mutexes().unlock(core, use);
}

uint32_t take_mutex_id(const Site* site) {
  Core& core = Core::enter(site);
  return core.buffers().mutexes().take_id(core);
}

void release_mutex_id(uint32_t id, const Site* site) {
  Core& core = Core::enter(site);
  core.buffers().mutexes().release_id(core, id);
}

}  // namespace ascsim::abi
