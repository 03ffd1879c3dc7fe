// The host side of a kernel launch: queues it on a stream, runs it there, and passes on what came of it.
#include "ascsim/abi/launch.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "check/launch_check.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/ordering.h"
#include "runtime/process.h"
#include "runtime/this_thread.h"

namespace ascsim::runtime {
namespace {

using End = machine::Outcome::End;

aclError error_code(End end, const abi::Kernel& kernel) {
  if (end == End::refused) return ACL_ERROR_RT_PARAM_INVALID;
  const bool vector_only = kernel.cube_cores == 0;
  if (end == End::faulted) return vector_only ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION : ACL_ERROR_RT_AICORE_EXCEPTION;
  // The device sees a deadlock as a kernel that never ends.
  return vector_only ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_AICORE_TIMEOUT;
}

machine::Outcome run_checked(machine::Launch launch, QueuedKernel& queued) {
  check::LaunchCheck checks(*launch.kernel, device().memory().shadow());
  launch.observe = std::bind_front(&check::LaunchCheck::observe, &checks);
  machine::Outcome outcome = device().machine().run(launch);
  std::ranges::move(checks.finish(), std::back_inserter(outcome.findings));
  queued.finish(checks.take_touches());
  return outcome;
}

void run(const machine::Launch& launch, QueuedKernel& queued) {
  if (const std::exception_ptr hang = device().hang()) std::rethrow_exception(hang);
  const machine::Outcome outcome = options().check ? run_checked(launch, queued) : device().machine().run(launch);
  if (!outcome.output.empty()) {
    std::fwrite(outcome.output.data(), 1, outcome.output.size(), stdout);
    std::fflush(stdout);
  }
  std::string findings;
  for (const report::Finding& finding : outcome.findings) findings += publish(finding);
  if (outcome.end == End::finished) return;
  const Error error(error_code(outcome.end, *launch.kernel), "kernel {} did not finish\n{}", launch.kernel->name,
                    findings);
  if (outcome.end == End::timed_out) device().set_hang(error);
  throw Error(error);
}

// <<<>>> returns nothing, so a launch that cannot be queued is also a finding.
void enqueue(aclrtStream stream, machine::Launch launch) {
  const abi::Kernel& kernel = *launch.kernel;
  const report::Location location = launch.location();
  try {
    const auto queue = device().stream(stream);
    if (options().check) launch.lease = device().machine().global_memory().lease();
    auto queued = std::make_shared<QueuedKernel>(queue->id(), launch.site);
    queue->push([launch = std::move(launch), queued = std::move(queued)] { run(launch, *queued); });
  } catch (const std::exception& error) {
    publish({.kind = report::Kind::bad_parameter,
             .location = location,
             .message = fmt::format("kernel {} cannot be launched: {}", kernel.name, error.what())});
    throw;
  }
}

}  // namespace
}  // namespace ascsim::runtime

namespace ascsim::abi {

using runtime::device;

void attach(const char* model, const Variable* variables, uint64_t count) {
  if (const chips::Model* found = model == nullptr ? nullptr : chips::find_model(model)) device().name_model(*found);
  for (const Variable& variable : std::span(variables, count)) {
    device().machine().global_memory().adopt(variable.address, variable.bytes, variable.read_only != 0);
  }
}

void detach(const Variable* variables, uint64_t count) {
  runtime::Stream::drain_all();  // queued kernels need the code that is about to be unloaded
  for (const Variable& variable : std::span(variables, count)) {
    device().machine().global_memory().release(variable.address);
  }
}

void configure(int64_t blocks, uint64_t dynamic_ub_bytes, void* stream) {
  runtime::ThreadState& thread = runtime::this_thread();
  thread.configurations.push_back({blocks, dynamic_ub_bytes, stream, std::exchange(thread.next_site, nullptr)});
}

void launch(const Kernel* kernel, const void* arguments, uint64_t bytes) {
  const auto body = [&] {
    auto& configurations = runtime::this_thread().configurations;
    if (configurations.empty()) {
      runtime::publish({.kind = report::Kind::bad_parameter,
                        .message = fmt::format("kernel {} was called without <<<>>>", kernel->name)});
      throw runtime::Error(ACL_ERROR_RT_PARAM_INVALID, "a kernel needs <<<>>>");
    }
    const runtime::Configuration configuration = configurations.back();
    configurations.pop_back();
    const auto* first = static_cast<const std::byte*>(arguments);
    runtime::enqueue(configuration.stream, {.kernel = kernel,
                                            .blocks = configuration.blocks,
                                            .dynamic_ub_bytes = configuration.dynamic_ub_bytes,
                                            .arguments = {first, first + bytes},
                                            .time_limit = runtime::options().timeout,
                                            .site = runtime::lasting_site(configuration.site, kernel->name)});
  };
  runtime::acl_call(body, kernel->name);
}

}  // namespace ascsim::abi
