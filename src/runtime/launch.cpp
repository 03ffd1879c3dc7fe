// The host side of a kernel launch: queues it on a stream, runs it there, and passes on what came of it.
#include "runtime/launch.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "check/aicpu_check.h"
#include "check/launch_check.h"
#include "machine/aicpu.h"
#include "report/location_of.h"
#include "runtime/capture.h"
#include "runtime/cpu_debug.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/image.h"
#include "runtime/ordering.h"
#include "runtime/process.h"
#include "runtime/profiling.h"
#include "runtime/this_thread.h"

namespace ascsim::runtime {
namespace {

using End = machine::Outcome::End;
using Signalling = check::Operation::Signalling;

std::atomic<std::vector<check::Touch>*> kept_writes = nullptr;

bool on_aicpu(const abi::Kernel& kernel) { return (kernel.flags & abi::on_aicpu) != 0; }

aclError error_code(End end, const abi::Kernel& kernel) {
  if (end == End::refused) return ACL_ERROR_RT_PARAM_INVALID;
  if (on_aicpu(kernel)) return end == End::faulted ? ACL_ERROR_RT_AICPU_EXCEPTION : ACL_ERROR_RT_AICPU_TIMEOUT;
  const bool vector_only = kernel.cube_cores == 0;
  if (end == End::faulted) return vector_only ? ACL_ERROR_RT_VECTOR_CORE_EXCEPTION : ACL_ERROR_RT_AICORE_EXCEPTION;
  // The device sees a deadlock as a kernel that never ends.
  return vector_only ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_AICORE_TIMEOUT;
}

machine::Outcome run_checked(machine::Launch launch, QueuedKernel& queued) {
  check::LaunchCheck checks(*launch.kernel, device().memory().shadow());
  checks.keep_writes(kept_writes);
  launch.observe = std::bind_front(&check::LaunchCheck::observe, &checks);
  machine::Outcome outcome = device().machine().run(launch);
  std::ranges::move(checks.finish(), std::back_inserter(outcome.findings));
  queued.finish(checks.take_touches(), checks.polled() ? Signalling::polls : Signalling::none);
  return outcome;
}

machine::Outcome run_on_aicpu(const machine::Launch& launch, QueuedKernel& queued) {
  check::AicpuCheck checks(*launch.kernel, device().memory().shadow());
  Signalling signalling = Signalling::none;
  const machine::AicpuObserver observer{std::bind_front(&check::AicpuCheck::on_access, &checks),
                                        [&] { signalling = Signalling::publishes; }};
  machine::Outcome outcome =
      machine::run_on_aicpu(launch, device().machine().global_memory(), options().check ? &observer : nullptr);
  std::ranges::copy(checks.findings(), std::back_inserter(outcome.findings));
  queued.finish(checks.touches(), signalling);
  return outcome;
}

void run(const machine::Launch& launch, QueuedKernel& queued) {
  if (const std::exception_ptr hang = device().hang()) std::rethrow_exception(hang);
  const auto run_on_cores = [&](const machine::Launch& final) {
    return options().check ? run_checked(final, queued) : device().machine().run(final);
  };
  const machine::Outcome outcome = on_aicpu(*launch.kernel)    ? run_on_aicpu(launch, queued)
                                   : options().profile.empty() ? run_on_cores(launch)
                                                               : run_timed(launch, run_on_cores);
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
void enqueue_or_report(aclrtStream stream, machine::Launch launch, std::shared_ptr<void> keeps) {
  const abi::Kernel& kernel = *launch.kernel;
  const report::Location location = launch.location();
  try {
    const ResumedCall resumed(launch.site);
    enqueue(stream, {.launch = std::move(launch), .keeps = std::move(keeps)});
  } catch (const std::exception& error) {
    publish({.kind = report::Kind::bad_parameter,
             .location = location,
             .message = fmt::format("kernel {} cannot be launched: {}", kernel.name, error.what())});
    throw;
  }
}

}  // namespace

KeptWrites::KeptWrites() { kept_writes = &writes_; }

KeptWrites::~KeptWrites() { kept_writes = nullptr; }

KernelSlot::KernelSlot(KernelCall call) : latest_(std::make_shared<KernelCall>(std::move(call))), applied_(latest_) {}

std::shared_ptr<const KernelCall> KernelSlot::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

void KernelSlot::issue(Stream& stream) {
  const std::shared_ptr<const KernelCall> issued = latest();
  const auto lease = options().check ? device().machine().global_memory().lease() : nullptr;
  auto queued = std::make_shared<QueuedKernel>(stream.id(), issued->launch.site);
  if (issued->on_issue) issued->on_issue(stream.id());
  stream.push([self = shared_from_this(), lease, queued = std::move(queued)] {
    std::unique_lock lock(self->mutex_);
    const std::shared_ptr<const KernelCall> call = self->applied_;
    lock.unlock();
    machine::Launch launch = call->launch;
    launch.lease = lease;
    const auto body = [&] { run(launch, *queued); };
    call->around ? call->around(launch, body) : body();
  });
}

void KernelSlot::replace(std::shared_ptr<const KernelCall> call, Stream& stream) {
  stream.push([self = shared_from_this(), call] {
    const std::scoped_lock lock(self->mutex_);
    self->applied_ = call;
  });
  const std::scoped_lock lock(mutex_);
  latest_ = std::move(call);
}

void enqueue(aclrtStream stream, KernelCall call) {
  const abi::Kernel& kernel = *call.launch.kernel;
  const auto queue = device().own_stream(stream);
  if (queue->mixes_kernels(on_aicpu(kernel))) {
    publish({.kind = report::Kind::bad_parameter,
             .location = call.launch.location(),
             .message = fmt::format("kernel {} is launched on a stream that has carried an {} kernel", kernel.name,
                                    on_aicpu(kernel) ? "AI Core" : "AI CPU"),
             .notes = {{{},
                        "give each kind a stream of its own, and order the two with aclrtRecordEvent and "
                        "aclrtStreamWaitEvent"}}});
  }
  note_launch_for_cpu_debug(kernel, call.launch.known_site());
  call.launch.time_limit = options().timeout;
  call.launch.stacks = device().thread_stacks();
  submit(queue, {.type = on_aicpu(kernel) ? "KERNEL_AICPU" : "KERNEL_AICORE",
                 .kernel = std::make_shared<KernelSlot>(std::move(call))});
}

}  // namespace ascsim::runtime

namespace ascsim::abi {

using runtime::device;

void attach(const char* model, const Variable* variables, uint64_t count) {
  if (const chips::Model* found = model == nullptr ? nullptr : chips::find_model(model)) {
    runtime::Image::Contents* image = runtime::Image::in_transit();
    // Its kernels would run on their own model, whatever the device is said to be.
    if (const chips::Model* soc = runtime::options().soc; image == nullptr && soc != nullptr && soc != found) {
      runtime::refuse_options({exit_status::usage, fmt::format("soc is {0}, and the program is built for {1}; build it "
                                                               "with --npu-soc={0}",
                                                               soc->name, found->name)});
    }
    image != nullptr ? void(image->model = found) : device().name_model(*found);
  }
  for (const Variable& variable : std::span(variables, count)) {
    device().machine().global_memory().adopt(variable.address, variable.bytes, variable.read_only != 0);
  }
}

void detach(const Variable* variables, uint64_t count) {
  // Queued kernels need the code that is about to be unloaded. Those of an image keep it loaded.
  if (runtime::Image::in_transit() == nullptr) runtime::Stream::drain_all();
  for (const Variable& variable : std::span(variables, count)) {
    device().machine().global_memory().release(variable.address);
  }
}

void configure(int64_t blocks, uint64_t dynamic_ub_bytes, void* stream) {
  runtime::ThreadState& thread = runtime::this_thread();
  thread.configurations.push_back({blocks, dynamic_ub_bytes, stream, std::exchange(thread.next_site, nullptr)});
}

void configure(const Extent& grid, const Extent& threads, uint64_t dynamic_ub_bytes, void* stream) {
  configure(static_cast<int64_t>(std::min(volume(grid), uint64_t{INT64_MAX})), dynamic_ub_bytes, stream);
  runtime::Configuration& configuration = runtime::this_thread().configurations.back();
  configuration.grid = grid;
  configuration.threads = threads;
}

void launch(const Kernel* kernel, const void* arguments, uint64_t bytes) {
  const auto body = [&] {
    auto& configurations = runtime::this_thread().configurations;
    if (configurations.empty()) {
      runtime::publish({.kind = report::Kind::bad_parameter,
                        .message = fmt::format("kernel {} was called without <<<>>>", kernel->name)});
      throw runtime::Error(ACL_ERROR_RT_PARAM_INVALID, "a kernel needs <<<>>>");
    }
    runtime::Configuration configuration = configurations.back();
    configurations.pop_back();
    runtime::OwnLaunch own = std::exchange(runtime::this_thread().next_launch, {});
    if (own.site != nullptr) configuration.site = own.site;
    if (bytes > runtime::most_argument_bytes || (arguments == nullptr && bytes != 0)) {
      runtime::publish(
          {.kind = report::Kind::bad_parameter,
           .location = report::location(runtime::lasting_site(configuration.site, kernel->name)),
           .message = fmt::format("kernel {} is given {} bytes of arguments{}", kernel->name, bytes,
                                  arguments == nullptr ? " at a null pointer" : ", and ascsim takes 64 MB")});
      throw runtime::Error(ACL_ERROR_RT_PARAM_INVALID, "the arguments cannot be copied");
    }
    const auto* first = static_cast<const std::byte*>(arguments);
    runtime::enqueue_or_report(configuration.stream,
                               {.kernel = kernel,
                                .blocks = configuration.blocks,
                                .dynamic_ub_bytes = configuration.dynamic_ub_bytes,
                                .arguments = {first, first + bytes},
                                .site = runtime::lasting_site(configuration.site, kernel->name),
                                .grid = configuration.grid,
                                .threads = configuration.threads},
                               std::move(own.keeps));
  };
  runtime::acl_call(body, kernel->name);
}

}  // namespace ascsim::abi
