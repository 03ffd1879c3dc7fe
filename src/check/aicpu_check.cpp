// Values are not followed through the AI CPU's code. So all that it stores is defined, and a load can only be suspect.
#include "check/aicpu_check.h"

#include <fmt/core.h>

#include "report/location_of.h"

namespace ascsim::check {

void AicpuCheck::on_access(uint64_t address, uint64_t bytes, abi::AicpuAccess kind, const abi::Site* site) {
  const bool writes = kind == abi::AicpuAccess::store;
  log_.add({.where = {address, bytes}, .site = site, .mode = writes ? events::Mode::write : events::Mode::read});
  Allocation* allocation = allocations_.find(address);
  if (allocation == nullptr) return;
  const uint64_t begin = address - allocation->begin;
  if (writes) return allocation->shadow.define(begin, begin + bytes);
  if (kind != abi::AicpuAccess::load || allocation->shadow.first_defined(begin, begin + bytes) != begin + bytes ||
      !reported_.insert(site).second) {
    return;
  }
  std::vector<report::Note> notes;
  allocations_.add_origin(address, notes);
  notes.push_back({{}, fmt::format("kernel {}, on the AI CPU", kernel_.name)});
  findings_.push_back(
      {report::Severity::warning, report::Kind::uninitialized, report::location(site),
       fmt::format("this line reads {}, which hold no defined data", allocations_.describe(address, address + bytes)),
       std::move(notes), kernel_.name});
}

std::vector<Touch> AicpuCheck::touches() {
  const std::span<const Touch> all = log_.compacted();
  return {all.begin(), all.end()};
}

}  // namespace ascsim::check
