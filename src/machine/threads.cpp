// Starts, pauses and ends a core's SIMT threads, and holds their meetings.
#include "machine/threads.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "events/recorder.h"
#include "events/thread_recorder.h"
#include "isa/warp.h"
#include "machine/core.h"
#include "machine/run.h"
#include "machine/vector_function.h"

namespace ascsim::machine {
namespace {

using abi::Fault;
using abi::Pipe;
using abi::warp_threads;
using Kind = abi::Meeting::Kind;

constexpr uint16_t returned = abi::ThreadTable::returned;

// Waiting costs only time, so these are as low as long loops of atomics can bear.
constexpr uint32_t spins_per_pause = 8;
constexpr uint32_t pauses_per_yield = 16;
constexpr uint32_t scalar_loads_per_turn = 16;

// Assumed: what each level of a recursion takes of the thread's stack, and of its warp's divergence stack.
constexpr uint32_t level_bytes = 16;

// Unwinds threads whose core has stopped.
struct Abandoned {};

abi::Extent place_of(uint32_t rank, abi::Extent size) {
  return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y};
}

uint64_t ub_in_use(Core& core) {
  return std::max<uint64_t>(core.buffers().arrays().arena().cursor(abi::Space::ub) + core.view().dynamic_ub_bytes,
                            core.buffers().spare_memory(core, abi::Space::ub).begin);
}

report::Note stack_advice(std::string_view key) {
  return {{},
          fmt::format("keep large arrays in the Unified Buffer and turn recursion into loops, or raise {} in the file "
                      "given to aclInit",
                      key)};
}

}  // namespace

Threads::Threads(Core& core) : core_(core), table_(new abi::ThreadTable), fiber_([this] { run_code(); }) {}

bool Threads::paused() const { return code_ != nullptr && !core_.in_thread(); }

void Threads::abandon() {
  pauses_ = scalar_loads_ = 0;
  if (code_ == nullptr) return;
  abandoned_ = true;
  fiber_.resume();
  abandoned_ = false;
  failure_ = nullptr;
  code_ = nullptr;
}

void Threads::require_room(const abi::ThreadCode& code, abi::Extent threads) {
  const chips::SimtLimits& limits = core_.architecture().simt;
  if (volume(threads) == 0 || volume(threads) > code.most_threads) {
    core_.fail(
        Fault::bad_parameter,
        fmt::format("starts {} threads in a block, and the function takes 1 to {}", volume(threads), code.most_threads),
        {{location(code.site), fmt::format("__launch_bounds__ sets that here: 1024 if it is not given, and at most {}",
                                           limits.block_threads)}});
  }
  const uint32_t arrays = core_.buffers().arrays().arena().cursor(abi::Space::ub);
  const uint64_t used = ub_in_use(core_);
  if (const uint32_t room = room_beside_threads(core_); used > room) {
    core_.fail(
        Fault::capacity,
        fmt::format("starts threads with {} bytes of the Unified Buffer in use, and they leave {}", used, room),
        {{{},
          fmt::format("static arrays take {} bytes and the launch's dynamic size {}; the threads' data cache needs {}",
                      arrays, core_.view().dynamic_ub_bytes, limits.data_cache)}});
  }
  if (const uint32_t room = core_.run_->launch().stacks.thread; code.stack_bytes > room) {
    core_.site_ = code.site;
    core_.fail(Fault::capacity,
               fmt::format("overflows each thread's stack: its variables need {} bytes, and the stack has {}",
                           code.stack_bytes, room),
               {stack_advice("simt_stack_size")});
  }
}

void Threads::call(const abi::ThreadCode& code, abi::Extent threads, std::span<const std::byte> arguments) {
  const events::Declaration nothing;
  if (core_.id().cube) return core_.skip(Pipe::v, nothing);
  if (core_.vector_function().running()) core_.fail(Fault::bad_parameter, "starts threads inside a vector function");
  require_room(code, threads);
  const bool queued = !core_.admit(Pipe::v, nothing);
  if (core_.timed()) core_.recorder().on_task(core_.step());
  const auto work = [this, &code, threads, queued, call = core_.step().call](std::span<const std::byte> copy) {
    const events::Declaration start_of_work;
    if (core_.checking())
      core_.observer()->on_execute(events::Instruction{{core_.site(), call, queued}, Pipe::v, start_of_work, false});
    start(code, threads, copy);
  };
  if (queued) {
    core_.defer(Pipe::v, nothing, [work, saved = std::vector(arguments.begin(), arguments.end())] { work(saved); });
  } else {
    work(arguments);
  }
  if (!paused() && !core_.pipes_.blocked(Pipe::v)) return;  // a full queue holds the call until it may have run
  core_.scalar_unit().void_windows();
  core_.pipes_.defer(Pipe::v, core_.site(), {}, {[this] { return code_ == nullptr; }, {}, true}, [] {});
}

void Threads::number_threads(abi::Extent threads) {
  if (std::memcmp(&numbered_, &threads, sizeof(threads)) == 0) return;
  numbered_ = threads;
  for (uint32_t rank = 0; rank < volume(threads); ++rank) {
    const abi::Extent place = place_of(rank, threads);
    table_->indices[0][rank] = place.x;
    table_->indices[1][rank] = place.y;
    table_->indices[2][rank] = place.z;
  }
}

// Assumed: in a fused kernel, blockIdx and gridDim count vector cores, as GetBlockIdx() does.
void Threads::start(const abi::ThreadCode& code, abi::Extent threads, std::span<const std::byte> arguments) {
  const Launch& launch = core_.run_->launch();
  abi::CoreView& view = core_.view_;
  view.threads = table_.get();
  view.grid_size =
      launch.grid.value_or(abi::Extent{static_cast<uint32_t>(launch.blocks * core_.kernel().vector_cores)});
  view.block_size = threads;
  view.block_place = place_of(core_.id().index, view.grid_size);
  number_threads(threads);
  const std::span next(table_->next, volume(threads));
  std::ranges::fill(next, 0);
  turns_.reset(next, code.meetings, code.fetches);
  frames_.resize(std::max(frames_.size(), next.size() * code.frame_bytes));
  arguments_.assign(arguments.begin(), arguments.end());
  targets_.resize(code.target_count);
  for (size_t i = 0; i < targets_.size(); ++i) std::memcpy(&targets_[i], &arguments[code.targets[i]], sizeof(uint64_t));
  code_ = &code;
  site_ = core_.site();
  stack_bytes_ = code.stack_bytes;
  depth_ = spins_ = 0;
  if (core_.checking()) core_.observer()->on_threads(events::ThreadRun{core_.step(), view.grid_size, threads, true});
  if (core_.timed()) {
    const uint64_t room = room_beside_threads(core_);
    const auto spare =
        static_cast<uint32_t>(core_.architecture().simt.data_cache + room - std::min(room, ub_in_use(core_)));
    core_.recorder().threads().on_start(
        {site_, static_cast<uint32_t>(next.size()), spare, core_.capacity(abi::Space::ub)});
  }
  resume();
}

void Threads::run_code() {
  // Device code may read its stack, and no other memory of the host.
  void* copy = __builtin_alloca_with_align(arguments_.size() + 1, 512);
  std::ranges::copy(arguments_, static_cast<std::byte*>(copy));
  try {
    try {
      code_->run(copy, table_.get(), frames_.data());
    } catch (const isa::Fault& fault) {
      core_.fail(fault.kind(), fault.what());
    }
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void Threads::resume() {
  abi::CoreView& view = core_.view_;
  const abi::Site* scalars_site = core_.site_;
  if (core_.checking()) core_.observer()->on_threads(events::ThreadRun{core_.step(), view.grid_size, view.block_size});
  core_.scalar_unit().void_windows();
  const uint64_t scalars_top =
      std::exchange(view.stack_top, reinterpret_cast<uintptr_t>(std::to_address(fiber_.stack().end())));
  lines_.clear();
  core_.running_threads_ = this;
  if (core_.timed()) core_.recorder().threads().on_resume(view);
  bool alive = fiber_.resume();
  while (std::exchange(suspending_, false)) {
    core_.fiber_.suspend();
    alive = fiber_.resume();
  }
  core_.running_threads_ = nullptr;
  view.stack_top = scalars_top;
  core_.scalar_unit().void_windows();
  if (!alive) code_ = nullptr;
  if (core_.timed()) core_.recorder().threads().on_rest(!alive);
  if (core_.checking()) core_.observer()->on_threads_rest({site_, ++core_.calls_}, !alive);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  core_.site_ = scalars_site;
}

void Threads::give_way() {
  if (++scalar_loads_ % scalar_loads_per_turn != 0) return;
  resume();
  core_.pipes_.drain();
}

void Threads::suspend_core() {
  suspending_ = true;
  fiber_.suspend();
}

abi::Turn Threads::next_turn() {
  if (turns_.in_group()) return turns_.next_run();
  const std::optional<Turns::Group> group = turns_.next_group();
  if (!group) {
    const std::span next(table_->next, volume(numbered_));
    const auto waiting = std::ranges::find_if(next, [](uint16_t meeting) { return meeting != returned; });
    if (waiting == next.end()) return {returned, 0, 0};
    // The first group that cannot be complete. A thread may be waiting in another, for this one.
    const uint32_t thread = waiting - next.begin();
    const auto peers = next.subspan(thread - thread % code_->meetings[*waiting].span);
    fail_divergent(thread,
                   std::ranges::find_if(peers, [&](uint16_t meeting) { return meeting != *waiting; }) - next.begin());
  }
  const abi::Meeting& meeting = code_->meetings[group->meeting];
  core_.view_.thread = group->first + std::countr_zero(group->lanes);
  core_.reach(meeting.site);
  if (group->starts_round) spun_ = false;
  if (meeting.kind == Kind::spin && !std::exchange(spun_, true) && ++spins_ % spins_per_pause == 0) {
    if (++pauses_ % pauses_per_yield == 0) core_.yield();
    fiber_.suspend();
    if (abandoned_) throw Abandoned{};
  }
  if (meeting.kind >= Kind::step) settle(*group);
  return turns_.next_run();
}

void Threads::settle(const Turns::Group& group) {
  const abi::Meeting& meeting = code_->meetings[group.meeting];
  if (meeting.kind == Kind::device_fence) std::atomic_thread_fence(std::memory_order_seq_cst);
  if (core_.checking()) core_.observer()->on_thread_meeting({meeting, group.first, group.end});
  if (meeting.kind < Kind::sync || (meeting.kind == Kind::sync && meeting.span != 0)) return;

  const uint32_t step = std::max(meeting.span, warp_threads);
  for (uint32_t first = group.first; first < group.end; first += step) {
    const uint32_t end = std::min(first + step, group.end);
    const uint32_t active = group.lanes & UINT32_MAX >> (warp_threads - std::min(end - first, warp_threads));
    if (meeting.span != 0) {
      const auto sources = std::span(table_->operands).subspan(first, end - first);
      if (meeting.kind == Kind::shuffle && std::ranges::count(sources, sources.front()) != std::ssize(sources))
        core_.fail(Fault::bad_parameter, "is given different ranks by the threads of a tile of several warps");
      isa::exchange_in_span(meeting, *table_, first, end);
    } else if (meeting.kind != Kind::sync) {
      isa::exchange_in_warp(meeting, *table_, first, active, [this] {
        return core_.checking() ? core_.observer()->on_missing_lane(core_.step()) : abi::defined_data;
      });
    } else {
      for (uint32_t rest = active; rest != 0; rest &= rest - 1) {
        const uint32_t thread = first + std::countr_zero(rest);
        if (const uint32_t absent = table_->operands[thread] & ~active; absent != 0)
          fail_divergent(thread, first + std::countr_zero(absent));
      }
    }
  }
}

void Threads::fail_divergent(uint32_t waiting, uint32_t absent) {
  const uint16_t elsewhere = table_->next[absent];
  core_.site_ = code_->meetings[table_->next[waiting]].site;
  core_.view_.thread = waiting;
  std::vector<report::Note> notes;
  if (elsewhere != returned)
    notes.push_back({location(code_->meetings[elsewhere].site), name(absent) + " is here instead"});
  notes.push_back({{},
                   "every thread of the group must reach the same call: move it out of the branch, loop equally often, "
                   "and return only after it"});
  core_.stop(report::Kind::divergent_barrier,
             fmt::format("waits for ever for {}, which {}", name(absent),
                         elsewhere == returned ? "has returned" : "has gone another way"),
             std::move(notes));
}

void Threads::recurse(int32_t bytes) {
  const uint32_t taken = std::abs(bytes) - 1 + level_bytes;
  stack_bytes_ += bytes > 0 ? taken : -taken;
  depth_ += bytes > 0 ? 1 : -1;
  const ThreadStacks& room = core_.run_->launch().stacks;
  const bool own = stack_bytes_ > room.thread;
  if (!own && depth_ * level_bytes <= room.divergence) return;
  core_.fail(
      Fault::capacity,
      fmt::format("overflows the {} of {} bytes, {} calls deep in a recursion",
                  own ? "thread's stack" : "warp's divergence stack", own ? room.thread : room.divergence, depth_),
      {stack_advice(own ? "simt_stack_size" : "simt_divergence_stack_size")});
}

// The compiler could not cut the code here. A fence needs no other lane.
void Threads::meet_in_place(Kind kind) {
  if (kind > Kind::device_fence) {
    core_.fail(Fault::unsupported,
               "is in a function that is recursive, called through a pointer, or in another source than its kernel, "
               "which ascsim does not support");
  }
  const abi::Meeting meeting{core_.site(), 0, kind, {}};
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const uint32_t thread = core_.view().thread;
  if (core_.checking()) core_.observer()->on_thread_meeting({meeting, thread, thread + 1});
}

std::string Threads::name(uint32_t thread) const { return events::name_of("thread", thread, numbered_); }

void Threads::sign_findings(size_t first) {
  for (report::Finding& finding : std::span(core_.findings_).subspan(first)) {
    finding.notes.push_back({{},
                             fmt::format("in {} of {}", name(core_.view().thread),
                                         events::name_of("block", core_.id().index, core_.view().grid_size))});
  }
}

}  // namespace ascsim::machine
