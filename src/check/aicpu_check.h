// What the checks learn from an AI CPU kernel: which bytes it defines, and which it touches.
#pragma once

#include <set>
#include <vector>

#include "ascsim/abi/aicpu.h"
#include "check/global_shadow.h"
#include "check/touch_log.h"

namespace ascsim::check {

class AicpuCheck {
 public:
  AicpuCheck(const abi::Kernel& kernel, const GlobalShadow& memory) : kernel_(kernel) { allocations_.use(&memory); }

  void on_access(uint64_t address, uint64_t bytes, abi::AicpuAccess kind, const abi::Site* site);

  [[nodiscard]] const std::vector<report::Finding>& findings() const { return findings_; }
  std::vector<Touch> touches();

 private:
  const abi::Kernel& kernel_;
  Allocations allocations_;
  TouchLog log_;
  std::set<const abi::Site*> reported_;
  std::vector<report::Finding> findings_;
};

}  // namespace ascsim::check
