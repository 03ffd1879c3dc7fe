// The entry points behind the Matmul object: its memory, TSCM buffers, and data on the way to a cube core.
#include <algorithm>

#include <fmt/core.h>

#include "ascsim/abi/cross_core.h"
#include "ascsim/abi/matmul.h"
#include "machine/core.h"
#include "numeric/units.h"

namespace ascsim {
namespace {

using abi::Pipe;
using abi::Space;
using machine::Core;
using numeric::round_up;

// The strictest that an instruction asks for in each memory.
constexpr uint32_t alignment_in(Space space) { return space == Space::l1 || space == Space::bias ? 64 : 1024; }

void order(Core& core, Pipe from, Pipe to) {
  const abi::Flag flag{from, to, core.buffers().free_event_id(core, {from, to}, false)};
  core.set_flag(flag);
  core.wait_flag(flag);
}

// `ends` is part of `head`, and `bytes` is the extent of its source.
void forward(Core& core, abi::RequestHead& head, abi::CopyEnds& ends, uint64_t bytes) {
  const abi::Site* site = head.site = core.site();
  // The mirror is free again only when the cube core has read it.
  head.answer = ends.src.space == Space::ub;
  if (head.answer) ends.src = abi::copy_to_mirror(ends.src, bytes, site);
  abi::send({0, abi::request_channel}, Pipe::mte3, &head, sizeof(head), site);
  if (head.answer) abi::receive({0, abi::copy_done_channel}, nullptr, 0, site);
}

bool is_forwarded(Core& core, const abi::CopyEnds& ends) {
  return ends.dst.space == Space::l1 && core.buffers().matmul().is_client;
}

}  // namespace

bool machine::forward_to_cube(Core& core, const abi::BurstCopy& copy) {
  if (!is_forwarded(core, copy.ends)) return false;
  abi::RequestHead head{.kind = abi::RequestHead::Kind::bursts, .bursts = copy};
  const int64_t blocks = std::max<int64_t>(copy.bursts * (copy.length + copy.src_gap) - copy.src_gap, 0);
  forward(core, head, head.bursts.ends,
          copy.form == abi::BurstCopy::Form::blocks ? blocks * abi::block_bytes : copy.length);
  return true;
}

bool machine::forward_to_cube(Core& core, const abi::FractalCopy& copy) {
  if (!is_forwarded(core, copy.ends)) return false;
  abi::RequestHead head{.kind = abi::RequestHead::Kind::fractals, .fractals = copy};
  const uint64_t elements = copy.matrices * copy.rows == 0 ? 0
                                                           : (copy.matrices - 1) * copy.nd_matrix_stride +
                                                                 (copy.rows - 1) * copy.nd_row_stride + copy.columns;
  forward(core, head, head.fractals.ends, elements * copy.ends.element_bytes);
  return true;
}

abi::Buffer abi::matmul_buffer(Pool pool, Space space, uint64_t least, uint64_t most, const Site* site) {
  Core& core = Core::enter(site);
  machine::Buffers& buffers = core.buffers();
  Buffer& shared = buffers.matmul().memory.shared[static_cast<size_t>(space)];
  const uint64_t size = shared.end - shared.begin;
  if (std::max(least, most) <= size) return shared;

  // It grows in place while nothing lies behind it.
  const Buffer spare = buffers.spare_memory(core, space);
  const bool extends = size != 0 && shared.end == spare.begin;
  if (size != 0 && !extends && least <= size) return shared;
  const auto begin =
      static_cast<uint32_t>(extends ? shared.begin : round_up<uint64_t>(spare.begin, alignment_in(space)));
  const uint64_t room = spare.end - std::min(begin, spare.end);
  if (least > room) {
    core.fail(Fault::capacity,
              fmt::format("needs {} bytes of {} for its tiling, and {} of its {} are left", least, machine::name(space),
                          room, spare.end),
              {{{},
                space == Space::l1 ? "lower depthA1 and depthB1, or the base block"
                                   : "take a smaller base block, or set dbL0A, dbL0B or dbL0C to 1"}});
  }
  const uint64_t end = begin + std::clamp(most, least, room);
  if (end > spare.begin) shared = {begin, buffers.init_buffer(core, pool, space, end - spare.begin).end, site};
  return shared;
}

bool abi::claim_matmul_buffers(const void* object, int32_t client, const Site* site) {
  const std::pair user(object, client);
  return std::exchange(Core::enter(site).buffers().matmul().memory.user, user) == user;
}

// Assumed: they are taken from the top of L1 down, out of the way of the cube core's own buffers.
abi::Buffer abi::tscm_buffer(uint32_t bytes, bool shared, const Site* site) {
  Core& core = Core::enter(site);
  uint32_t& taken = core.buffers().matmul().memory.tscm_bytes;
  const uint64_t each = round_up<uint64_t>(bytes, alignment_in(Space::l1));
  const uint64_t all = each * (shared ? 1 : std::max<uint32_t>(core.kernel().vector_cores, 1));
  const uint32_t capacity = core.architecture().l1;
  if (taken + all > capacity) {
    core.fail(Fault::capacity,
              fmt::format("needs {} bytes of L1 for the vector cores of a block, and {} of its {} are left", all,
                          capacity - taken, capacity));
  }
  taken += all;
  const auto begin = static_cast<uint32_t>(capacity - taken + (shared ? 0 : core.view().sub_block_index * each));
  return {begin, static_cast<uint32_t>(begin + machine::whole_blocks(bytes)), site};
}

int32_t abi::vector_cores(const Site* site) { return Core::enter(site).kernel().vector_cores; }

void abi::join_matmul(uint64_t system_workspace, const Site* site) {
  Core& core = Core::enter(site);
  if (core.kernel().cube_cores == 0) {
    core.fail(Fault::wrong_core, "needs a cube core, and this kernel runs on vector cores only",
              {{machine::location(core.kernel().site), "make this kernel __mix__(1, 2)"}});
  }
  core.buffers().matmul().is_client = true;
  core.buffers().matmul().workspace = system_workspace;
}

// Assumed: each vector core has an equal share of the workspace, in which its Unified Buffer keeps its addresses.
abi::Operand abi::mirror_of(const Operand& local, uint64_t bytes, const Site* site) {
  Core& core = Core::enter(site);
  const uint64_t workspace = core.buffers().matmul().workspace;
  if (workspace == 0) {
    core.fail(Fault::bad_parameter, "passes a LocalTensor through the system workspace, and there is none",
              {{{}, "mark the kernel's workspace parameter __kfc_workspace__, or call SetSysWorkspace"}});
  }
  const uint64_t cores = core.view().block_count * core.view().sub_block_count;
  const uint64_t share = std::min<uint64_t>(chips::library_workspace / cores / 512 * 512, core.architecture().ub);
  if (share < core.architecture().ub && local.address + bytes > share) {
    core.fail(Fault::unsupported,
              fmt::format("passes bytes up to {} of the Unified Buffer through the system workspace, where ascsim has "
                          "room for {} for each of {} vector cores",
                          local.address + bytes, share, cores));
  }
  return {workspace + core.id().index * share + local.address, {}, Space::gm};
}

abi::Operand abi::copy_to_mirror(const Operand& local, uint64_t bytes, const Site* site) {
  const Operand mirror = mirror_of(local, bytes, site);
  Core& core = Core::current();
  order(core, Pipe::v, Pipe::mte3);
  core.barrier(Pipe::mte3);
  issue(BurstCopy{{mirror, local, 1}, BurstCopy::Form::padded, static_cast<int64_t>(bytes)}, site);
  return mirror;
}

}  // namespace ascsim
