// Calls an operator's own host functions, and puts their failures into words.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "ascsim/operators/base.h"
#include "graph/ge_error_codes.h"
#include "report/finding.h"

namespace ascsim::operators {

// Whoever called the operator publishes the finding.
struct HostFault : std::runtime_error {
  explicit HostFault(report::Finding found, bool crashed = false, bool refused = false)
      : std::runtime_error(found.message), finding(std::move(found)), crashed(crashed), refused(refused) {}

  report::Finding finding;
  bool crashed;  // the process can no longer be trusted
  bool refused;  // the function has returned a failure, which is how an operator declines a call
};

// Throws HostFault if the function fails or throws. `what` is as in "the tiling function of AddCustom", `place` is
// where it was registered, and `given` describes the call.
void run_host_code(const std::string& what, Place place, const std::function<ge::graphStatus()>& function,
                   const std::function<std::string()>& given = {});

// From now on, a crash or the time limit is a HostFault too. For a process that has one thread in such code at a time.
void survive_host_crashes();

}  // namespace ascsim::operators
