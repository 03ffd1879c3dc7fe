// The entry points of copies.
#include "ascsim/abi/atomic.h"
#include "ascsim/abi/copy.h"
#include "isa/copy.h"
#include "isa/staged_fill.h"
#include "isa/table_copy.h"
#include "isa/to_fractals.h"
#include "isa/vector_copy.h"
#include "machine/core.h"
#include "machine/wrappers.h"

namespace ascsim {
namespace {

using machine::Core;

template <class Copy>
void issue_transfers(const Copy& copy, Core& core) {
  isa::lower(copy, core, [&core](const isa::Transfer& transfer) { core.issue(transfer); });
}

void hand_over(Core& core, abi::Pipe from, abi::Pipe to) {
  const abi::Flag flag{from, to, core.buffers().free_event_id(core, {from, to}, false)};
  core.set_flag(flag);
  core.wait_flag(flag);
}

// Documented: from the Unified Buffer, the layout changes in spare memory there, and a plain copy follows.
void issue_staged(isa::ToFractals matrix, Core& core) {
  const events::Footprint shape = matrix.written();
  const abi::Buffer spare = core.buffers().spare_memory(core, abi::Space::ub);
  if (shape.extent() > spare.end - spare.begin) {
    core.fail(abi::Fault::capacity,
              fmt::format("needs {} bytes of the Unified Buffer as scratch space, and {} are free", shape.extent(),
                          spare.end - spare.begin));
  }
  const abi::Operand stage{spare.begin, spare, abi::Space::ub};
  const abi::Operand dst = std::exchange(matrix.ends.dst, stage);
  core.issue(matrix);
  hand_over(core, abi::Pipe::v, abi::Pipe::mte3);
  core.issue(isa::Transfer{.dst = {dst, shape.run_stride, shape.row_stride},
                           .src = {stage, shape.run_stride, shape.row_stride, "its scratch space"},
                           .run_bytes = shape.run_bytes,
                           .runs = shape.runs,
                           .rows = shape.rows});
  hand_over(core, abi::Pipe::mte3, abi::Pipe::v);
}

}  // namespace

void abi::issue(const BurstCopy& copy, const Site* site) {
  Core& core = Core::enter_in_passing(site);
  if (!machine::forward_to_cube(core, copy)) issue_transfers(copy, core);
}

void abi::issue(const SliceCopy& copy, const Site* site) { issue_transfers(copy, Core::enter(site)); }

void abi::issue(const FractalCopy& copy, const Site* site) {
  Core& core = Core::enter(site);
  if (copy.ends.dst.space == Space::gm) return issue_transfers(copy, core);
  if (machine::forward_to_cube(core, copy)) return;
  isa::lower_to_fractals(copy, core, [&core](const isa::ToFractals& matrix) {
    matrix.pipe() == Pipe::mte3 ? issue_staged(matrix, core) : core.issue(matrix);
  });
}

void abi::issue(const RelayedCopy& copy, const Site* site) {
  Core& core = Core::enter(site);
  isa::lower_to_fractals(copy, core, [&core](const isa::ToFractals& matrix) { core.issue(matrix); });
}

void abi::issue(const WideningCopy& copy, const Site* site) {
  Core& core = Core::enter(site);
  if (const isa::WideningCopy instruction(copy, core); !instruction.empty()) core.issue(instruction);
}

// Assumed: the call ends with a barrier, as the documentation asks for none before a copy that adds to the same bytes.
void abi::issue(const GlobalFill& fill, const Site* site) {
  // It goes through the Unified Buffer. The vendor's samples call it on cube cores too, so the chip does not fault.
  if (Core& core = Core::enter(site); core.id().cube) {
    core.complain(report::Severity::warning, report::Kind::wrong_core,
                  "runs on a cube core, which has no Unified Buffer, and fills nothing",
                  {{{}, "fill the memory on a vector core, under `if ASCEND_IS_AIV`, or with aclrtMemset"}});
    return;
  }
  machine::issue<isa::GlobalFill>(fill, site);
  pipe_barrier(Pipe::mte3, site);
}

void abi::issue(const StagedFill& stage, const Site* site) { machine::issue<isa::StagedFill>(stage, site); }

void abi::issue(const VectorCopy& copy, const Site* site) {
  Core& core = Core::enter(site);
  machine::check_wrapper(core, copy.lanes);
  if (isa::counts_each_repeat(copy, core)) {
    issue_transfers(copy, core);
  } else {
    core.issue(isa::VectorCopy(copy, core));
  }
}

void abi::set_atomic_mode(AtomicMode mode, const Site* site) { Core::enter(site).registers().copy.atomic = mode; }
abi::AtomicMode abi::atomic_mode(const Site* site) { return Core::enter(site).registers().copy.atomic; }

void abi::set_pad_value(uint64_t value, const Site* site) { Core::enter(site).registers().copy.pad_value = value; }

void abi::set_copy_loops(bool inward, const CopyLoop& inner, const CopyLoop& outer, const Site* site) {
  isa::set_copy_loops(Core::enter(site), inward, {inner, outer});
}

abi::CopyLoop abi::copy_loop(bool inward, bool outer, const Site* site) {
  const isa::CopyRegisters& registers = Core::enter(site).registers().copy;
  const isa::CopyLoops& loops = inward ? registers.inward : registers.outward;
  return outer ? loops.outer : loops.inner;
}

}  // namespace ascsim
