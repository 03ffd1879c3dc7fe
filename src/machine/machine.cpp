// Refuses illegal launches, and runs the rest.
#include "machine/machine.h"

#include "machine/scheduler.h"

namespace ascsim::machine {
namespace {

constexpr int64_t max_blocks = 65535;  // documented with the launch syntax

Outcome refuse(const Launch& launch, report::Kind kind, std::string message) {
  return {Outcome::End::refused,
          {{report::Severity::error,
            kind,
            launch.location(),
            fmt::format("kernel {} {}", launch.kernel->name, message),
            {},
            launch.kernel->name}}};
}

}  // namespace

report::Location Launch::location() const { return machine::location(known_site()); }

Machine::Machine(unsigned threads) : scheduler_(std::make_unique<Scheduler>(global_memory_, threads)) {}

Machine::~Machine() = default;

Outcome Machine::run(const Launch& launch) {
  const abi::Kernel& kernel = *launch.kernel;
  const chips::Model& model = *chips::find_model(kernel.model);
  if (launch.grid.has_value() != ((kernel.flags & abi::simt) != 0)) {
    return refuse(launch, report::Kind::bad_parameter,
                  launch.grid
                      ? "is a SIMD kernel, and is launched from a source that is compiled with --enable-simt"
                      : "is a SIMT kernel, and is launched from a source that is compiled without --enable-simt");
  }
  if (launch.blocks < 1 || launch.blocks > max_blocks) {
    return refuse(launch, report::Kind::bad_parameter,
                  fmt::format("is launched with {} blocks, and a launch takes 1 to {}", launch.blocks, max_blocks));
  }
  if (launch.dynamic_ub_bytes > model.architecture->ub) {
    return refuse(launch, report::Kind::capacity,
                  fmt::format("is launched with {} bytes of dynamic Unified Buffer, and {} has {}",
                              launch.dynamic_ub_bytes, model.architecture->name, model.architecture->ub));
  }
  Run run(launch, model);
  scheduler_->complete(run);
  return run.outcome();
}

}  // namespace ascsim::machine
