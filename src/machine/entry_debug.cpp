// The entry points for printing, dumps and failed assertions.
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "ascsim/abi/debug.h"
#include "events/names.h"
#include "machine/core.h"
#include "machine/printing.h"
#include "machine/vector_function.h"

namespace ascsim::abi {

using machine::Core;

namespace {

// Warns of a memory that the chip does not dump from this core.
bool can_dump(Core& core, Space space) {
  if (space == Space::none || space == Space::gm) return true;
  const bool table = space == Space::bias || space == Space::fixpipe;
  if (space == Space::l0a || space == Space::l0b || (table && core.architecture().number == 2201)) {
    core.warn(Fault::bad_parameter,
              fmt::format("prints nothing, because {} cannot dump {}", core.architecture().name, events::name(space)));
    return false;
  }
  if (core.id().cube == (space != Space::ub)) return true;
  core.warn(Fault::wrong_core, fmt::format("prints nothing, because a {} core cannot dump {}",
                                           core.id().cube ? "cube" : "vector", events::name(space)));
  return false;
}

}  // namespace

void print(const Value* values, uint32_t count, const Site* site) {
  Core& core = Core::enter(site);
  const std::string text = machine::format_values(core, {values, count});
  if (!text.empty() && core.at_line_start() && !core.in_thread()) {
    core.print(
        fmt::format("[{} Block {}/{}] ", core.id().cube ? "AIC" : "AIV", core.id().index, core.view().block_count));
  }
  core.print(text);
}

void fail_assertion(const char* condition, const Value* values, uint32_t count, const Site* site) {
  Core& core = Core::enter(site);
  std::string message = count == 0 ? "" : machine::format_values(core, {values, count});
  message.erase(message.find_last_not_of('\n') + 1);
  core.print(fmt::format("[ASSERT] {}:{}: Assertion `{}' {}\n", site->file, site->line, condition,
                         message.empty() ? "failed." : message));
  core.fail(Fault::assertion, fmt::format("finds `{}` false{}{}", condition, message.empty() ? "" : ": ", message));
}

// Assumed: the chip drains its pipes before it reads the tensor, unless the dump is itself on the vector pipe.
void dump(const Dump& dump, const Site* site) {
  Core& core = Core::enter(site);
  if (!core.vector_function().running()) pipe_barrier(Pipe::all, site);
  if (can_dump(core, dump.at.space)) core.print(machine::format_dump(core, dump));
}

}  // namespace ascsim::abi
