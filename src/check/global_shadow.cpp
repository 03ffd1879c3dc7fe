// Follows undefined bytes through the host's copies, and reports the mixed ones that reach it.
#include "check/global_shadow.h"

#include <algorithm>
#include <mutex>
#include <set>

#include <fmt/core.h>

namespace ascsim::check {
namespace {

std::string describe(const Allocation& allocation, uint64_t begin, uint64_t end) {
  if (begin < allocation.bytes) end = std::min(end, allocation.bytes);  // a cache line may reach further
  return fmt::format("bytes {}..{} of {} {}-byte allocation{}", begin, end - 1,
                     allocation.origin.line == 0 ? "a" : "the", allocation.bytes,
                     allocation.origin.line == 0 ? "" : fmt::format(" from line {}", allocation.origin.line));
}

std::vector<report::Finding> mixes_in(const Allocation& allocation, uint64_t begin, uint64_t end,
                                      const report::Location& where) {
  const Shadow& shadow = allocation.shadow;
  std::vector<report::Finding> findings;
  std::set<Tag> seen;
  std::set<report::Location> lines;
  // An origin holds for 32 bytes.
  for (uint64_t byte = shadow.first_mixed(begin, end); byte < end;
       byte = shadow.first_mixed(byte / 32 * 32 + 32, end)) {
    Tag tag = 0;
    shadow.load(byte, {&tag, 1});
    if (!seen.insert(tag).second) continue;
    const Origin origin = origin_of(tag);
    if (!lines.insert(origin.read).second) continue;
    uint64_t stop = byte + 1;
    while (stop < end && shadow.first_mixed(stop, stop + 1) == stop) ++stop;
    std::vector<report::Note> notes = trail(origin, false);
    notes.insert(notes.end() - 1, {where, "the host receives it in " + describe(allocation, byte, stop)});
    notes.push_back({{}, "kernel " + origin.kernel});
    findings.push_back({report::Severity::error, report::Kind::uninitialized, origin.read,
                        origin.story + ", and a result that depends on that reaches the host", std::move(notes),
                        origin.kernel});
  }
  return findings;
}

void copy_tags(Shadow& to, uint64_t to_begin, const Shadow& from, uint64_t from_begin, uint64_t bytes) {
  constexpr uint64_t step = 4096;
  // The two may be one, with ranges that overlap.
  const bool backwards = &to == &from && to_begin > from_begin;
  std::vector<Tag> tags;
  for (uint64_t done = 0; done < bytes; done += step) {
    const uint64_t size = std::min(step, bytes - done);
    const uint64_t at = backwards ? bytes - done - size : done;
    if (from.defined(from_begin + at, from_begin + at + size)) {
      to.define(to_begin + at, to_begin + at + size);
    } else {
      tags.resize(size);
      from.load(from_begin + at, tags);
      to.store(to_begin + at, tags);
    }
  }
}

}  // namespace

void GlobalShadow::allocate(const void* address, uint64_t bytes, uint64_t padded_bytes, report::Location origin) {
  const auto begin = reinterpret_cast<uintptr_t>(address);
  auto allocation = std::make_shared<Allocation>(begin, bytes, padded_bytes, std::move(origin));
  const std::unique_lock lock(mutex_);
  allocations_[begin] = std::move(allocation);
}

void GlobalShadow::release(const void* address) {
  const std::unique_lock lock(mutex_);
  allocations_.erase(reinterpret_cast<uintptr_t>(address));
}

std::shared_ptr<Allocation> GlobalShadow::find(uint64_t address) const {
  const std::shared_lock lock(mutex_);
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const auto& before = std::prev(after)->second;
  return address - before->begin < before->shadow.size() ? before : nullptr;
}

void GlobalShadow::fill(const void* dst, uint64_t bytes) const {
  const auto address = reinterpret_cast<uintptr_t>(dst);
  if (const auto to = find(address)) {
    to->shadow.define(address - to->begin, address - to->begin + bytes);
    to->shadow.settle();
  }
}

std::vector<report::Finding> GlobalShadow::copy(const void* dst, const void* src, uint64_t bytes,
                                                const report::Location& where) const {
  const auto from = find(reinterpret_cast<uintptr_t>(src));
  if (from == nullptr) {
    fill(dst, bytes);
    return {};
  }
  const uint64_t begin = reinterpret_cast<uintptr_t>(src) - from->begin;
  const auto to = find(reinterpret_cast<uintptr_t>(dst));
  if (to == nullptr) return mixes_in(*from, begin, begin + bytes, where);
  copy_tags(to->shadow, reinterpret_cast<uintptr_t>(dst) - to->begin, from->shadow, begin, bytes);
  to->shadow.settle();
  return {};
}

Allocation* Allocations::look_up(uint64_t address) {
  constexpr size_t most = 32;
  std::shared_ptr<Allocation> found = all_->find(address);
  if (found == nullptr) return nullptr;
  if (recent_.size() == most) recent_.erase(recent_.begin());
  return recent_.emplace_back(std::move(found)).get();
}

void Allocations::add_origin(uint64_t address, std::vector<report::Note>& notes) {
  const Allocation* allocation = find(address);
  if (allocation != nullptr && allocation->origin.line != 0)
    notes.push_back({allocation->origin, "the memory was allocated here"});
}

std::string Allocations::describe(uint64_t begin, uint64_t end) {
  const Allocation* allocation = find(begin);
  if (allocation == nullptr) return fmt::format("{} bytes of a device variable", end - begin);
  return check::describe(*allocation, begin - allocation->begin, end - allocation->begin);
}

}  // namespace ascsim::check
