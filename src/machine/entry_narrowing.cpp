// The entry points of abi/narrowing.h.
#include <span>

#include "ascsim/abi/narrowing.h"
#include "machine/core.h"

namespace ascsim::abi {
namespace {

using machine::Core;
using Role = NarrowParameter::Role;

bool matters(Role role, uint64_t count, Core& core) {
  const bool counter_mode = core.registers().mask.counter;
  if (role == Role::repeats) return !counter_mode;
  if (role == Role::repeat_stride) return counter_mode || count > 1;
  return role != Role::burst_gap || count > 1;
}

std::string_view remedy(Role role) {
  if (role == Role::repeats) return "split the work over several calls, or use the form that takes a count";
  if (role == Role::bursts) return "split the copy over several calls";
  if (role == Role::repeat_stride) return "make one call for each repeat, and index the tensors instead";
  if (role == Role::burst_gap) return "DataCopyPad with DataCopyExtParams takes wider strides";
  return "split the work over several calls";
}

void complain(const NarrowParameter& parameter, const Narrowing& source, int64_t before, uint64_t after) {
  const Site& call = *parameter.site;
  std::vector<report::Note> notes;
  if (call.line != source.site->line || std::string_view(call.file) != source.site->file)
    notes.push_back({machine::location(&call), fmt::format("{} is called here", call.call)});
  notes.push_back({{},
                   fmt::format("{} bits hold at most {}; {}", source.bits, (uint64_t{1} << source.bits) - 1,
                               remedy(parameter.role))});
  Core::enter(source.site)
      .complain(report::Severity::error, report::Kind::truncated,
                fmt::format("narrows {} to {}, which {} receives as {}", before, after, call.call, parameter.name),
                std::move(notes));
}

}  // namespace

void narrowed(const Narrowing* narrowing, int64_t before, uint64_t after) {
  Core& core = Core::current();
  if (before > static_cast<int64_t>(after)) {
    if (core.checking()) core.narrowings()[{narrowing, after}] = before;
  } else if (!core.narrowings().empty()) {
    core.narrowings().erase({narrowing, after});
  }
}

void pass_narrow(const NarrowParameter* parameter, uint64_t value, uint64_t count) {
  Core& core = Core::current();
  if (core.narrowings().empty() || !matters(parameter->role, count, core)) return;
  for (const Narrowing* source : std::span(parameter->sources, parameter->source_count)) {
    const auto found = core.narrowings().find({source, value});
    if (found != core.narrowings().end()) complain(*parameter, *source, found->second, value);
  }
}

}  // namespace ascsim::abi
