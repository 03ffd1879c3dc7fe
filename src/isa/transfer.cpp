// Declares and moves the bytes of a transfer.
#include "isa/transfer.h"

#include <algorithm>
#include <cstring>

#include "events/names.h"
#include "isa/atomic.h"
#include "isa/chain.h"
#include "isa/cube_layout.h"
#include "isa/simd.h"

namespace ascsim::isa {
namespace {

using abi::Space;
using events::Mode;
using Content = Transfer::Padding::Content;

// A NaN in every float format, as in fresh memory, so that using undefined padding shows.
constexpr uint64_t undefined_bits = ~uint64_t{0};

constexpr uint64_t line = 64;  // of the CPU's cache

uint32_t alignment_in(Space space) {
  switch (space) {
    case Space::l0a:
    case Space::l0b:
      return fractal_bytes;
    case Space::bias:
      return bias_alignment;
    case Space::fixpipe:
      return fixpipe_alignment;
    default:
      return abi::block_bytes;
  }
}

// Checks are quickest on one long run.
void join_runs(events::Footprint& footprint) {
  if (footprint.run_stride == footprint.run_bytes)
    footprint = {footprint.run_bytes * footprint.runs, footprint.rows, footprint.row_stride};
}

void require_path(Space from, Space to, const chips::Architecture& chip) {
  const auto refuse = [&](std::string_view advice) {
    fail(abi::Fault::bad_parameter, "cannot copy from {} to {}{}", events::name(from), events::name(to), advice);
  };
  if (from == Space::none || to == Space::none || (from <= Space::ub && to <= Space::l1)) return;
  if (to == Space::l0a || to == Space::l0b) refuse("; use LoadData");
  if (from == Space::l0c) refuse(" with these parameters; use Fixpipe");
  if (from != Space::l1) refuse(to == Space::bias || to == Space::fixpipe ? "; go through L1" : "");
  if (to == Space::ub) refuse(chip.direct_paths ? "; use DataCopyL1ToUB" : "; go through Global Memory");
  if (to == Space::gm && chip.number == 3510)
    refuse(", as dav-3510 has no such path; go through L0C or the Unified Buffer");
  if (to == Space::l1 || to == Space::l0c) refuse("");
}

// Builds it in place, which is quicker than copying it there. Only the start of an operand has to be aligned.
events::Access& add(events::Declaration& out, const Transfer& transfer, const char* role, Mode mode,
                    const Transfer::Side& side, uint64_t offset, uint64_t bytes) {
  const bool global = side.at.space == Space::gm;
  events::Access& access = out.accesses.emplace_back();
  access.role = side.role != nullptr ? side.role : role;
  access.mode = mode;
  access.operand = side.at;
  access.operand.address += offset;
  access.footprint = {bytes, transfer.runs, side.run_stride, transfer.rows, side.row_stride};
  access.space = side.at.space == Space::none ? Space::ub : side.at.space;
  access.alignment = offset != 0 ? 1 : global ? transfer.global_alignment : alignment_in(side.at.space);
  return access;
}

// Every run of an atomic transfer must be whole elements of the atomic type, which need not be the tensor's.
uint32_t atomic_element_bytes(const Transfer& transfer) {
  const abi::TypeInfo type = abi::info(transfer.atomic.type);
  const uint32_t bytes = type.bits / 8;
  const uint64_t strides =
      (transfer.runs > 1 ? transfer.dst.run_stride : 0) | (transfer.rows > 1 ? transfer.dst.row_stride : 0);
  if ((transfer.run_bytes | strides) % bytes != 0) {
    fail(abi::Fault::misaligned, "updates {} atomically, but its bursts of {} bytes or their gaps split such elements",
         type.name, transfer.run_bytes);
  }
  return bytes;
}

template <class Move>
void for_runs(const Transfer& transfer, const Context& context, Move move) {
  std::byte* dst = context.at(transfer.dst.at);
  const std::byte* src = context.at(transfer.src.at);
  for (uint64_t row = 0; row < transfer.rows; ++row) {
    for (uint64_t run = 0; run < transfer.runs; ++run) {
      move(dst + row * transfer.dst.row_stride + run * transfer.dst.run_stride,
           src + row * transfer.src.row_stride + run * transfer.src.run_stride, run);
    }
  }
}

// The CPU's own prefetcher loses a stream while the kernel computes, so a small copy runs on into the next tile.
constexpr uint64_t next_tile = 4096;

template <uint64_t ahead>
[[gnu::always_inline]] inline void stream(std::byte* dst, const std::byte* src, uint64_t bytes) {
  uint64_t done = 0;
  for (; done + line <= bytes; done += line) {
    if constexpr (ahead != 0)
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(src) + done + ahead));
    __builtin_memcpy_inline(dst + done, src + done, line);
  }
  if (done != bytes) std::memcpy(dst + done, src + done, bytes - done);
}

// Between two memories, so the runs cannot overlap.
void move_lines(const Transfer& transfer, const Context& context) {
  const uint64_t bytes = transfer.run_bytes;
  for_runs(transfer, context, [=](std::byte* to, const std::byte* from, uint64_t) {
    for (uint64_t done = 0; done < bytes; done += line) __builtin_memcpy_inline(to + done, from + done, line);
  });
}

void move_padded(const Transfer& transfer, std::byte* dst, const std::byte* src, uint64_t run) {
  const Transfer::Padding& padding = transfer.padding;
  std::memcpy(dst + padding.before, src, transfer.run_bytes);
  if (padding.last_run_only && run + 1 != transfer.runs) return;
  uint64_t value = padding.content == Content::value ? padding.value : undefined_bits;
  if (padding.content == Content::first_element) {
    std::memcpy(&value, src, std::min<uint64_t>({transfer.element_bytes, transfer.run_bytes, sizeof(value)}));
  }
  fill_elements(dst, padding.before, value, transfer.element_bytes);
  fill_elements(dst + padding.before + transfer.run_bytes, padding.after, value, transfer.element_bytes);
}

}  // namespace

Transfer Transfer::moved(uint64_t dst_bytes, uint64_t src_bytes) const {
  Transfer next = *this;
  next.dst.at.address += dst_bytes;
  next.src.at.address += src_bytes;
  return next;
}

abi::Pipe Transfer::pipe() const {
  if (inward()) return abi::Pipe::mte2;
  if (outward() || dst.at.space == Space::l1) return abi::Pipe::mte3;
  if (dst.at.space == Space::fixpipe) return abi::Pipe::fix;
  return touches_cube() ? abi::Pipe::mte1 : abi::Pipe::v;
}

void Transfer::declare(events::Declaration& out) const {
  out.flow = events::Flow::copy;
  add(out, *this, "src", Mode::read, src, 0, run_bytes);
  events::Access& written = add(out, *this, "dst", Mode::write, dst, padding.before, run_bytes);
  if (touches_cube()) {
    join_runs(out.accesses.front().footprint);
    join_runs(written.footprint);
  }
  if (atomic.type != abi::Type::none) {
    out.flow = events::Flow::lanewise;
    written.mode = Mode::atomic;
    written.alignment = std::max(written.alignment, atomic_element_bytes(*this));
    out.accesses.front().footprint.lane_bits = written.footprint.lane_bits = abi::info(atomic.type).bits;
  }
  const events::Use use = padding.content == Content::undefined ? events::Use::scratch : events::Use::constant;
  if (padding.before != 0) add(out, *this, "dst's padding", Mode::write, dst, 0, padding.before).use = use;
  if (padding.after == 0) return;
  const uint64_t skipped = padding.last_run_only ? runs - 1 : 0;
  events::Access& after = add(out, *this, "dst's padding", Mode::write, dst,
                              skipped * dst.run_stride + padding.before + run_bytes, padding.after);
  after.footprint.runs -= skipped;
  after.use = use;
}

void Transfer::execute(Context& context) const {
  if (atomic.type != abi::Type::none) {
    const AtomicUpdate update(atomic, control, context);
    for_runs(*this, context,
             [&](std::byte* to, const std::byte* from, uint64_t) { update.apply(to, from, run_bytes); });
  } else if (padding.before != 0 || padding.after != 0) {
    for_runs(*this, context,
             [&](std::byte* to, const std::byte* from, uint64_t run) { move_padded(*this, to, from, run); });
  } else if (inward() && runs == 1 && rows == 1) {
    simd::tuned<stream<next_tile>>()(context.at(dst.at), context.at(src.at), run_bytes);
  } else if (touches_cube() && run_bytes % line == 0) {
    simd::tuned<move_lines>()(*this, context);
  } else if (run_bytes == abi::block_bytes) {
    // A constant size saves a library call for each block of a column.
    for_runs(*this, context,
             [](std::byte* to, const std::byte* from, uint64_t) { std::memmove(to, from, abi::block_bytes); });
  } else {
    for_runs(*this, context,
             [&](std::byte* to, const std::byte* from, uint64_t) { std::memmove(to, from, run_bytes); });
  }
}

bool Transfer::join(Chain& chain, const Context& context) const {
  const bool plain = atomic.type == abi::Type::none && padding.before == 0 && padding.after == 0;
  if (!plain || runs != 1 || rows != 1 || run_bytes < Chain::least_bytes || inward() == outward() || touches_cube())
    return false;
  chain.add({context.at(dst.at), {context.at(src.at)}, run_bytes}, simd::tuned<stream<0>>());
  if (outward()) chain.finish();  // others can see Global Memory
  return true;
}

Transfer begin_transfer(const abi::CopyEnds& ends, Context& context) {
  require_path(ends.src.space, ends.dst.space, context.architecture());
  Transfer transfer{.dst = {ends.dst}, .src = {ends.src}, .element_bytes = ends.element_bytes};
  if (transfer.outward()) {
    transfer.atomic = context.registers().copy.atomic;
    transfer.control = context.registers().convert.control;
  }
  return transfer;
}

void fill_elements(std::byte* dst, uint64_t bytes, uint64_t value, uint32_t element_bytes) {
  for (uint32_t bits = 8 * element_bytes; bits < 64; bits *= 2) {
    value = (value & ((uint64_t{1} << bits) - 1)) | value << bits;
  }
  uint64_t done = 0;
  for (; done + sizeof(value) <= bytes; done += sizeof(value)) std::memcpy(dst + done, &value, sizeof(value));
  for (; done < bytes; ++done, value >>= 8) dst[done] = static_cast<std::byte>(value);
}

}  // namespace ascsim::isa
