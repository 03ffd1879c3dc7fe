// Sets watches, and holds accesses to them.
#include "machine/watches.h"

namespace ascsim {
namespace {

using abi::Watch;
using isa::WatchRegisters;

struct Range {
  uint16_t after;
  uint16_t last;
  uint8_t kinds;
};
using Ranges = std::array<Range, Watch::registers>;

}  // namespace

void abi::set_watch(const Watch& watch, const Site* site) {
  machine::Core& core = machine::Core::enter(site);
  isa::require_range("enableBit", watch.index, 0, Watch::registers - 1);
  isa::require_range("startAddr", watch.after, 0, UINT16_MAX);
  isa::require_range("endAddr", watch.last, 0, UINT16_MAX);
  auto ranges = WatchRegisters::read<Ranges>(core.registers());
  ranges[watch.index] = {static_cast<uint16_t>(watch.after), static_cast<uint16_t>(watch.last), watch.kinds};
  WatchRegisters::write(core.registers(), ranges);
  core.scalar_unit().close();
  core.scalar_unit().void_windows();
}

void machine::check_watches(Core& core, abi::Pipe pipe, const events::Access& access) {
  if (access.space != abi::Space::ub || access.use == events::Use::scratch) return;
  const bool writes = access.mode != events::Mode::read;
  const Watch::Unit unit = pipe == abi::Pipe::s ? Watch::scalar : pipe == abi::Pipe::v ? Watch::vector : Watch::mover;
  for (uint32_t index = 0; const Range& range : WatchRegisters::read<Ranges>(core.registers())) {
    ++index;
    if ((range.kinds & Watch::kind(unit, writes)) == 0) continue;
    const uint64_t begin = (range.after + uint64_t{1}) * abi::block_bytes;
    const uint64_t end = (range.last + uint64_t{1}) * abi::block_bytes;
    access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
      const uint64_t first = std::max(begin, access.operand.address + offset);
      if (first >= std::min(end, access.operand.address + offset + bytes)) return;
      core.fail(abi::Fault::assertion,
                fmt::format("{} byte {} of the Unified Buffer, where CheckLocalMemoryIA watches bytes {}..{} with "
                            "enableBit = {}",
                            writes ? "writes" : "reads", first, begin, end - 1, index - 1));
    });
  }
}

}  // namespace ascsim
