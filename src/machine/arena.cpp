// Hands out on-chip addresses one after another, and explains where they went when they run out.
#include "machine/arena.h"

#include <algorithm>
#include <limits>
#include <string>

#include <fmt/core.h>

#include "events/recorder.h"
#include "machine/core.h"

namespace ascsim::machine {
namespace {

std::string amount(uint32_t count, uint64_t bytes) {
  return count == 1 ? fmt::format("{} bytes", bytes) : fmt::format("{} x {} = {} bytes", count, bytes, count * bytes);
}

uint32_t usable_ub(const Core& core) {
  const uint32_t flags = core.kernel().flags;
  return core.architecture().usable_ub((flags & abi::no_api_reserve) == 0, (flags & abi::no_stack_reserve) == 0);
}

// Adds a note for each of an arena's pieces in one memory.
void list(const auto& pieces, abi::Space space, std::vector<report::Note>& notes) {
  for (const auto& piece : pieces) {
    if (piece.space != space) continue;
    notes.push_back({location(piece.site),
                     fmt::format("{} are taken here, from address {}", amount(piece.count, piece.bytes), piece.begin)});
  }
}

struct Request {
  abi::Space space;
  uint32_t count;
  uint64_t bytes;  // of each buffer
  uint64_t address;
};

// The message for a request that does not fit in [begin, end). Adds its advice to `notes`.
std::string shortage(const Request& request, bool of_pool, uint64_t begin, uint64_t end,
                     std::vector<report::Note>& notes) {
  const uint64_t left = end - std::min(end, request.address);
  notes.push_back(
      {{},
       fmt::format("use {} bytes fewer: take smaller tiles, or reuse buffers", request.count * request.bytes - left)});
  return fmt::format("needs {} of {}, and {} of {} {} are left", amount(request.count, request.bytes),
                     name(request.space), left, of_pool ? "the pool's" : "its", end - begin);
}

}  // namespace

uint32_t room_beside_threads(const Core& core) { return usable_ub(core) - core.architecture().simt.data_cache; }

uint32_t allocatable(const Core& core, abi::Space space) {
  if (space != abi::Space::ub || core.capacity(space) == 0) return core.capacity(space);
  return (core.kernel().flags & abi::starts_threads) != 0 ? room_beside_threads(core) : usable_ub(core);
}

// Both kinds of core of a fused kernel run the same set-up code, each also for the memories that only the other has.
uint32_t address_limit(const Core& core, abi::Space space) {
  const uint32_t capacity = allocatable(core, space);
  return capacity != 0 ? capacity : std::numeric_limits<uint32_t>::max();
}

uint32_t Arena::cursor(abi::Space space) const {
  const auto last = std::find_if(pieces_.rbegin(), pieces_.rend(), [&](const Piece& p) { return p.space == space; });
  return last == pieces_.rend() ? bounds_.begin : last->begin + last->count * last->bytes;
}

// Documented for dav-3510, and assumed for dav-2201: allocators start after the static arrays.
uint32_t Arena::first_free(Core& core, abi::Space space) const {
  return is_pool() ? cursor(space) : std::max(cursor(space), core.buffers().arrays().arena().cursor(space));
}

abi::Buffer Arena::containing(abi::Space space, uint64_t address) const {
  for (const Piece& piece : pieces_) {
    if (piece.space != space || address - piece.begin >= uint64_t{piece.count} * piece.bytes) continue;
    const auto begin = static_cast<uint32_t>(address - (address - piece.begin) % piece.bytes);
    return {begin, begin + piece.bytes, piece.site};
  }
  return {};
}

abi::Buffer Arena::take(Core& core, abi::Space space, uint32_t count, uint64_t bytes) {
  require_space(core, space);
  if (is_pool()) return append(core, space, count, bytes);
  core.buffers().arrays().share(core, space);
  const uint32_t begin = first_free(core, space), capacity = core.capacity(space);
  const uint64_t each = whole_blocks(bytes), reach = begin + count * each;
  const bool excess = space == abi::Space::ub && capacity != 0 && reach > capacity && reach <= INT32_MAX;
  if (!excess || (core.kernel().flags & abi::starts_threads) != 0) return append(core, space, count, bytes);

  // The chip's allocators only add up addresses, so the core runs on until an access leaves the memory.
  if (begin <= capacity) {
    std::vector<report::Note> notes;
    list(core.buffers().arrays().arena().pieces_, space, notes);
    list(pieces_, space, notes);
    std::string message = shortage({space, count, each, begin}, false, 0, address_limit(core, space), notes);
    notes.push_back({{}, "the kernel runs on, as on the chip, until an access reaches past the end of the memory"});
    core.complain(report::Severity::error, report::Kind::capacity, std::move(message), std::move(notes));
  }
  pieces_.push_back({space, begin, count, static_cast<uint32_t>(each), core.site()});
  return {begin, static_cast<uint32_t>(begin + each), core.site()};
}

abi::Buffer Arena::append(Core& core, abi::Space space, uint32_t count, uint64_t bytes, uint32_t alignment) {
  const uint32_t begin = (first_free(core, space) + alignment - 1) / alignment * alignment;
  const uint64_t end = is_pool() ? bounds_.end : address_limit(core, space);
  const uint64_t each = whole_blocks(bytes);
  if (const uint64_t reach = begin + count * each; reach > end) {
    if (is_pool() || reach > core.capacity(space) || (core.kernel().flags & abi::starts_threads) != 0)
      overflow(core, space, count, each, end);
    // The vendor's samples do this, so its allocators do not stop at the reserves.
    core.complain(report::Severity::warning, report::Kind::capacity,
                  fmt::format("takes {} bytes of the {} that are reserved at the end of {}", reach - end,
                              core.capacity(space) - end, name(space)),
                  {{{},
                    "API calls and spilled registers may overwrite them; use less, or release them with "
                    "--cce-disable-asc-reserved-ubuf and --cce-disable-vf-stack-reserved-ubuf"}});
  }
  pieces_.push_back({space, begin, count, static_cast<uint32_t>(each), core.site()});
  for (uint64_t i = 0, at = begin; core.timed() && i < count; ++i, at += each)
    core.recorder().on_buffer(space, {static_cast<uint32_t>(at), static_cast<uint32_t>(at + each), core.site()});
  return {begin, static_cast<uint32_t>(begin + each), core.site()};
}

void Arena::require_space(Core& core, abi::Space space) const {
  if (!is_pool() || space == space_) return;
  core.fail(abi::Fault::bad_parameter, fmt::format("asks for {} from a pool in {}", name(space), name(space_)),
            {{location(bounds_.site), "the pool is set up here"}});
}

void Arena::rewind(abi::Space space, uint32_t address) {
  std::erase_if(pieces_, [&](const Piece& piece) { return piece.space == space && piece.begin >= address; });
}

void Arena::overflow(Core& core, abi::Space space, uint32_t count, uint64_t bytes, uint64_t end) const {
  const Arena& arrays = core.buffers().arrays().arena();
  std::vector<report::Note> notes;
  if (is_pool()) notes.push_back({location(bounds_.site), "the pool is set up here"});
  if (!is_pool() && this != &arrays) list(arrays.pieces_, space, notes);
  list(pieces_, space, notes);
  std::string message = shortage({space, count, bytes, first_free(core, space)}, is_pool(), bounds_.begin, end, notes);
  core.fail(abi::Fault::capacity, std::move(message), std::move(notes));
}

}  // namespace ascsim::machine
