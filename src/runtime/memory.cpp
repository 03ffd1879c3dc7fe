// Allocates device and pinned memory, and tells which an address lies in.
#include "runtime/memory.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "ascsim/abi/base.h"
#include "numeric/units.h"
#include "report/location_of.h"
#include "runtime/call_site.h"
#include "runtime/errors.h"
#include "runtime/ordering.h"
#include "runtime/process.h"

namespace ascsim::runtime {
namespace {

using numeric::round_up;

// GlobalMemory leaves at least this much unused after each allocation, so no host memory can lie there.
constexpr uint64_t guard_bytes = uint64_t{1} << 20;

std::atomic<bool> cleaned_up = false;

void check_size(uint64_t bytes) {
  if (bytes == 0) throw Error(ACL_ERROR_INVALID_PARAM, "size is 0");
}

Error host_is_full(uint64_t bytes) {
  return {ACL_ERROR_RT_MEMORY_ALLOCATION, "the host cannot provide {} bytes", bytes};
}

check::Region region(const machine::Allocation& allocation, bool pinned) {
  return {allocation.begin, allocation.bytes, allocation.site, pinned};
}

// False if no allocation starts at the address.
bool release(machine::GlobalMemory& memory, const void* address) {
  const auto begin = reinterpret_cast<uintptr_t>(address);
  const machine::GlobalMemory::Handle allocation = memory.find(begin);
  if (allocation == nullptr || !memory.release(address, options().check ? call_site() : nullptr)) return false;
  note_call(host_stream, check::Operation::Kind::free,
            {{.where = {begin, allocation->padded_bytes}, .mode = events::Mode::write}});
  return true;
}

}  // namespace

void* Memory::allocate_device(uint64_t bytes, uint32_t slack, uint64_t capacity) {
  check_size(bytes);
  const uint64_t padded = round_up(bytes, abi::block_bytes) + slack;
  std::unique_lock lock(mutex_);
  if (bytes > capacity || device_bytes_ + padded > capacity) {
    throw Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "{} bytes do not fit on the device, where {} of {} are in use", bytes,
                device_bytes_, capacity);
  }
  device_bytes_ += padded;
  lock.unlock();  // poisoning a large allocation takes a while
  void* address = global_.allocate(bytes, padded, call_site(), [this](const void* ended) { shadow_.release(ended); });
  try {
    if (address != nullptr && options().check) shadow_.allocate(address, bytes, padded, report::location(call_site()));
  } catch (const std::bad_alloc&) {
    global_.release(std::exchange(address, nullptr));
  }
  lock.lock();
  if (address == nullptr) {
    device_bytes_ -= padded;
    throw host_is_full(bytes);
  }
  device_.emplace(address, Owned{padded, getpid()});
  return address;
}

void Memory::free_device(void* address) {
  note_clean_up();
  std::unique_lock lock(mutex_);
  const auto freed = device_.extract(address);
  if (freed) device_bytes_ -= freed.mapped().padded_bytes;
  lock.unlock();
  if (freed && release(global_, address)) return;
  refuse_freed(address, "frees");
  throw Error(ACL_ERROR_RT_PARAM_INVALID, "{} is already freed, or did not come from aclrtMalloc", address);
}

uint64_t Memory::device_bytes() const {
  const std::scoped_lock lock(mutex_);
  return device_bytes_;
}

void* Memory::allocate_pinned(uint64_t bytes) {
  check_size(bytes);
  // The larger of the two, as rounding up can wrap.
  void* address = pinned_.allocate(bytes, std::max(bytes, round_up(bytes, getpagesize())), call_site());
  if (address == nullptr) throw host_is_full(bytes);
  return address;
}

void Memory::free_pinned(void* address) {
  if (release(pinned_, address)) return;
  refuse_freed(address, "frees");
  throw Error(ACL_ERROR_RT_PARAM_INVALID, "{} is already freed, or did not come from aclrtMallocHost", address);
}

Memory::Place Memory::locate(const void* address) const {
  const auto at = reinterpret_cast<uintptr_t>(address);
  if (auto allocation = global_.find(at)) return {Side::device, std::move(allocation)};
  if (auto allocation = pinned_.find(at)) return {Side::pinned, std::move(allocation)};
  const std::scoped_lock lock(mutex_);
  if (const auto next = device_.upper_bound(address); next != device_.begin()) {
    const auto begin = reinterpret_cast<uintptr_t>(std::prev(next)->first);
    if (at - begin < std::prev(next)->second.padded_bytes + guard_bytes) return {Side::device, global_.find(begin)};
  }
  return {};
}

void Memory::refuse_freed(const void* address, std::string_view verb) const {
  for (const machine::GlobalMemory* memory : {&std::as_const(global_), &pinned_}) {
    const auto freed = memory->freed(reinterpret_cast<uintptr_t>(address));
    if (!freed) continue;
    const report::Finding finding =
        check::describe_use_after_free(*call_site(), verb, region(freed->allocation, memory == &pinned_), *freed->site);
    publish(finding);
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "{}", finding.message);
  }
}

check::Region Memory::region_at(uintptr_t address) const {
  for (const machine::GlobalMemory* memory : {&std::as_const(global_), &pinned_}) {
    if (const auto live = memory->find(address)) return region(*live, memory == &pinned_);
    if (const auto freed = memory->freed(address)) return region(freed->allocation, memory == &pinned_);
  }
  return {};
}

void Memory::report_leaks() const {
  std::vector<check::Region> leaked;
  std::unique_lock lock(mutex_);
  const pid_t self = getpid();
  for (const auto& [address, owned] : device_) {
    if (owned.process == self) leaked.push_back(region_at(reinterpret_cast<uintptr_t>(address)));
  }
  lock.unlock();
  for (const report::Finding& finding : check::describe_leaks(leaked)) publish(finding);
}

void note_clean_up() { cleaned_up = true; }

bool cleans_up() { return cleaned_up; }

}  // namespace ascsim::runtime
