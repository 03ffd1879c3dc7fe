// TPipe and TBufPool: who hands out which memory and which slots, and when they are taken back.
#include "machine/buffers.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim::machine {
namespace {

// Documented: a kernel has at most this many buffers.
constexpr uint32_t pipe_slots = 64;

constexpr abi::Pool pool_id(size_t index) { return static_cast<abi::Pool>(index + 1); }

[[noreturn]] void no_pipe(Core& core) {
  core.fail(abi::Fault::queue_misuse, "needs a TPipe, and the kernel has made none",
            {{{}, "declare a TPipe before calling GetTPipePtr()"}});
}

}  // namespace

Buffers::Buffers() : pools_{{.slots = pipe_slots}} {}

void Buffers::reset(const abi::Site* launch) {
  arrays_.reset(launch);
  mutexes_.reset();
  pools_.resize(1);
  pipe_pool().object = nullptr;
  pipe_pool().arena.clear();
  pipe_pool().claims.clear();
  queues_.reset();
  matmul_ = {};
  allocator_.clear();
  exposed_.clear();
  current_pipe_ = nullptr;
  spill_area_ = {};
  system_workspace_ = 0;
}

void Buffers::rewind_pipe(Core& core) {
  queues_.settle(core, 0, queues_.slots().size());
  queues_.event_ids().reset();
  matmul_.memory = {};
  pipe_pool().arena.clear();
  pipe_pool().claims.clear();
}

void Buffers::open_pipe(Core& core, void* pipe) {
  pool_of_pipe(core, pipe);
  rewind_pipe(core);
  current_pipe_ = pipe;
}

void Buffers::close_pipe(Core& core, const void* pipe) {
  if (pipe != pipe_pool().object) return;
  rewind_pipe(core);
  pipe_pool().object = nullptr;
}

// Every TPipe hands out the same addresses and event IDs. Kernels that declare a spare one and leave it idle are fine.
abi::Pool Buffers::pool_of_pipe(Core& core, const void* pipe) {
  if (pipe == nullptr) no_pipe(core);
  Pool& pool = pipe_pool();
  if (pipe == pool.object) return pool_id(0);
  if (pool.object != nullptr && !pool.arena.empty()) {
    std::vector<report::Note> notes;
    const Queues::Slot* setter = queues_.any_setter();
    if (setter != nullptr) {
      const bool queued = setter->state == Queues::Slot::State::queued;
      notes.push_back({location(queued ? setter->queued_at : setter->changed_at),
                       "a queue of the first set a flag here, whose ID the second will use again"});
    }
    notes.push_back({{}, "call Destroy on the first TPipe, or share one"});
    core.complain(setter != nullptr ? report::Severity::error : report::Severity::warning, report::Kind::queue_misuse,
                  "starts on a second TPipe while the first still has buffers", std::move(notes));
    rewind_pipe(core);
  }
  pool.object = pipe;
  return pool_id(0);
}

Buffers::Pool& Buffers::find(Core& core, abi::Pool id) {
  if (id == abi::Pool::none || static_cast<size_t>(id) > pools_.size()) {
    core.fail(abi::Fault::queue_misuse, "uses a pool that has no memory", {{{}, "call InitBufPool on the pool first"}});
  }
  return pools_[static_cast<size_t>(id) - 1];
}

// Going by the object's address keeps a loop that sets up pools from growing the list.
abi::NewPool Buffers::add_pool(Core& core, abi::PoolShape shape, abi::Buffer bounds) {
  auto pool = std::find_if(pools_.begin() + 1, pools_.end(),
                           [&](const Pool& old) { return old.object == shape.object && old.slots == shape.slots; });
  if (pool == pools_.end()) {
    pool = pools_.insert(pool, {shape.object, pools_.back().first_slot + pools_.back().slots, shape.slots});
  }
  pool->arena = Arena(shape.space, {bounds.begin, bounds.end, core.site()});
  pool->claims.clear();
  return {pool_id(pool - pools_.begin()), bounds.begin};
}

abi::NewPool Buffers::init_pool(Core& core, abi::Pool parent, abi::PoolShape shape, uint32_t bytes) {
  return add_pool(core, shape, find(core, parent).arena.take(core, shape.space, 1, bytes));
}

abi::NewPool Buffers::share_pool(Core& core, abi::Pool shared, abi::PoolShape shape, uint32_t bytes) {
  const Arena& arena = find(core, shared).arena;
  arena.require_space(core, shape.space);
  const abi::Buffer bounds = arena.bounds();
  if (whole_blocks(bytes) > bounds.end - bounds.begin) {
    core.fail(abi::Fault::capacity,
              fmt::format("needs {} bytes, and the pool that it shares has {}", bytes, bounds.end - bounds.begin),
              {{location(bounds.site), "that pool is set up here"}});
  }
  return add_pool(core, shape, bounds);
}

void Buffers::reset_pool(Core& core, abi::Pool id) {
  if (id == abi::Pool::none) return;  // it has handed out nothing
  if (id == pool_id(0)) {
    rewind_pipe(core);
    return;
  }
  Pool& pool = find(core, id);
  queues_.settle(core, pool.first_slot, pool.slots);
  pool.arena.clear();
  pool.claims.clear();
}

uint32_t Buffers::claim_slots(Core& core, Pool& pool, int32_t slot, uint32_t count) {
  const bool chosen = slot != abi::next_slot;
  uint32_t first = chosen ? slot : 0;
  for (const Pool::Claim& claim : pool.claims) first += claim.count;
  if (uint64_t{first} + count > pool.slots) {
    const bool is_pipe = &pool == &pipe_pool();
    std::vector<report::Note> notes;
    notes.reserve(pool.claims.size() + 1);
    for (const Pool::Claim& claim : pool.claims) {
      notes.push_back({location(claim.site), fmt::format("{} of them set up here", claim.count)});
    }
    notes.push_back({{},
                     is_pipe ? "merge buffers, and reach their parts by offset"
                             : "raise the number of buffers in the pool's type, which can be up to 16"});
    core.fail(abi::Fault::capacity,
              fmt::format("makes {} buffers, and {} holds at most {}", first + count, is_pipe ? "a TPipe" : "this pool",
                          pool.slots),
              std::move(notes));
  }
  if (!chosen && count != 0) pool.claims.push_back({core.site(), count});
  queues_.evict(core, pool.first_slot + first, count, chosen);
  return pool.first_slot + first;
}

abi::Buffer Buffers::init_buffer(Core& core, abi::Pool id, abi::Space space, uint32_t bytes) {
  Pool& pool = find(core, id);
  claim_slots(core, pool, abi::next_slot, 1);
  return pool.arena.take(core, space, 1, bytes);
}

abi::Queue Buffers::init_bare_queue(Core& core, abi::Pool id, abi::QueueShape shape, int32_t slot, uint32_t count) {
  Pool& pool = find(core, id);
  pool.arena.require_space(core, shape.space);
  return queues_.create(core, claim_slots(core, pool, slot, count), count, shape);
}

abi::Queue Buffers::init_queue(Core& core, abi::Pool id, abi::QueueShape shape, uint32_t count, uint32_t bytes) {
  const abi::Queue queue = init_bare_queue(core, id, shape, abi::next_slot, count);
  const abi::Buffer first = find(core, id).arena.take(core, shape.space, count, bytes);
  const uint32_t each = first.end - first.begin;
  for (uint32_t i = 0; i < count; ++i) {
    queues_.give(core, queue, i, {first.begin + i * each, first.end + i * each, first.site});
  }
  return queue;
}

abi::Buffer Buffers::allocate_at(Core& core, abi::Space space, uint32_t address, uint64_t bytes) {
  allocator_.rewind(space, address);
  // Another allocator may have taken back what this one handed out.
  const uint32_t start = arrays_.arena().cursor(space);
  if (address > start && allocator_.cursor(space) != address) {
    allocator_.rewind(space, 0);
    allocator_.take(core, space, 1, address - start);
  }
  return allocator_.take(core, space, 1, bytes);
}

void Buffers::expose(const abi::Buffer& buffer) {
  constexpr size_t most = 256;  // a kernel that makes a tensor at a new address on each trip would have no end of them
  const auto same = [&](const abi::Buffer& old) { return old.begin == buffer.begin && old.end == buffer.end; };
  if (buffer.site == nullptr || std::ranges::any_of(exposed_, same)) return;
  if (exposed_.size() == most) exposed_.erase(exposed_.begin());
  exposed_.push_back(buffer);
}

abi::Buffer Buffers::containing(abi::Space space, uint64_t address) const {
  abi::Operand in_array{address, {}, space};
  arrays_.bound(in_array);
  if (in_array.buffer.site != nullptr) return in_array.buffer;
  abi::Buffer found = allocator_.containing(space, address);
  for (const Pool& pool : pools_)
    found = std::ranges::max(found, pool.arena.containing(space, address), {}, &abi::Buffer::end);
  for (const abi::Buffer& buffer : exposed_) {
    if (space == abi::Space::ub && address >= buffer.begin && address < buffer.end && buffer.end > found.end)
      found = buffer;
  }
  return found;
}

abi::Buffer Buffers::spare_memory(const Core& core, abi::Space space) const {
  const uint32_t begin =
      std::max({pools_.front().arena.cursor(space), allocator_.cursor(space), arrays_.arena().cursor(space)});
  uint32_t end = allocatable(core, space);
  // Assumed: the bytes that API calls use are not spare, even where InitBuffer may take them.
  const chips::Architecture& chip = core.architecture();
  if (space == abi::Space::ub && !chip.reserves_are_private && (core.kernel().flags & abi::no_api_reserve) == 0) {
    end = std::min(end, chip.ub - chip.ub_api_reserve);
  }
  return {begin, std::max(begin, end), core.site()};
}

int32_t Buffers::free_event_id(Core& core, abi::Route route, bool keep) {
  if (current_pipe_ == nullptr) no_pipe(core);
  EventIds& ids = queues_.event_ids();
  const int32_t id = ids.lowest_free(route);
  if (id == abi::flag_ids) ids.exhausted(core, route);
  if (keep) ids.take(route, id, core.site());
  return id;
}

// Releasing an ID that is free, such as one from FetchEventID, changes nothing.
void Buffers::release_event_id(Core& core, abi::Flag flag) {
  isa::require_range("id", flag.id, 0, abi::flag_ids - 1);
  const abi::Route route = route_of_flag(flag);
  if (const Queues::Slot* setter = queues_.setter(flag)) {
    core.fail(abi::Fault::queue_misuse,
              fmt::format("is given ID {} of {}, which a queue is using", flag.id, event_name(route)),
              {{location(setter->buffer.site), "that queue is set up here"},
               {{}, "release only an ID that AllocEventID gave"}});
  }
  queues_.event_ids().release(route, flag.id);
}

void Buffers::init_spill_area(Core& core, uint64_t address, int64_t bytes) {
  spill_area_ = {address, bytes, core.site()};
}

uint64_t Buffers::spill_address(Core& core, int64_t offset, int64_t bytes) const {
  if (spill_area_.site == nullptr) core.fail(abi::Fault::bad_parameter, "has no SPM buffer; call InitSpmBuffer first");
  if (offset < 0 || bytes < 0 || offset + bytes > spill_area_.bytes) {
    core.fail(
        abi::Fault::out_of_bounds,
        fmt::format("reaches bytes {}..{} of a {}-byte SPM buffer", offset, offset + bytes - 1, spill_area_.bytes),
        {{location(spill_area_.site), "it is set up here"}});
  }
  return spill_area_.address + offset;
}

}  // namespace ascsim::machine
