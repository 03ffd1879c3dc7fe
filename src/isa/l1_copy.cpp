// The limits, strides and padding of the C API's own copies into and out of L1.
#include "isa/l1_copy.h"

#include "ascsim/abi/parameters.h"
#include "isa/copy.h"

namespace ascsim::isa {
namespace {

using abi::block_bytes;
using Content = Transfer::Padding::Content;

constexpr auto bad = abi::Fault::bad_parameter;
constexpr uint32_t last_padding_mode = 5, last_mode = 8;

// The widths of the instructions' fields.
constexpr int64_t max_length = (int64_t{1} << 21) - 1;
constexpr int64_t max_global_stride = (int64_t{1} << 40) - 1;

// Assumed: the value is that of asc_set_l13d_padding on dav-2201, and of asc_set_gm2l1_pad on dav-3510.
uint64_t channel_padding(Context& context) {
  const Registers& registers = context.registers();
  if (context.architecture().number == 2201) return registers.image.padding;
  return registers.parameters[static_cast<size_t>(abi::Parameter::l1_padding)].value_or(0);
}

}  // namespace

void lower(const abi::ChannelCopy& copy, Context& context, const TransferSink& emit) {
  require_range("pad_func_mode", copy.mode, 1, last_mode);
  require_range("n_burst", copy.bursts, 0, max_bursts);
  if (copy.bursts == 0 || copy.length == 0) return;
  const bool pads = copy.mode <= last_padding_mode;
  // Only dav-3510 documents that the narrow side has no gaps, and that a padded burst is one block.
  if (context.architecture().number == 2201 &&
      ((pads && copy.length != 1) || (copy.bursts > 1 && (pads ? copy.src_gap : copy.dst_gap) != 0))) {
    fail(abi::Fault::unsupported, "is given {}, which ascsim does not support",
         pads ? "a len_burst above 1 or a src_gap" : "a dst_gap");
  }
  Transfer transfer{.dst = {copy.dst}, .src = {copy.src}};
  if (pads) {
    require_range("len_burst", copy.length, 1, 1);
    const uint32_t kept = 1U << (copy.mode - 1);
    transfer.element_bytes = std::min(kept, 2U);
    transfer.src.run_stride = transfer.run_bytes = kept;
    transfer.runs = copy.bursts;
    transfer.dst.run_stride = (1 + copy.dst_gap) * block_bytes;
    transfer.padding = {.value = channel_padding(context), .after = block_bytes - kept};
  } else {
    require_stride("src_stride", copy.src_gap, 0, max_global_stride, copy.bursts);
    transfer.dst.run_stride = transfer.run_bytes = 2U << (copy.mode - last_padding_mode);
    transfer.runs = copy.length;
    transfer.rows = copy.bursts;
    transfer.src.run_stride = block_bytes;
    transfer.src.row_stride = (copy.length + copy.src_gap) * block_bytes;
    transfer.dst.row_stride = transfer.runs * transfer.run_bytes;
  }
  emit(transfer);
}

void lower(const abi::AlignedCopy& copy, Context& context, const TransferSink& emit) {
  using Form = abi::BurstCopy::Form;
  require_range("len_burst", copy.length, 0, max_length);
  require_stride("burst_src_stride", copy.src_stride, 0, max_global_stride, copy.bursts);
  abi::BurstCopy bursts{.ends = copy.ends, .form = Form::padded, .length = copy.length, .bursts = copy.bursts};
  bursts.padding = copy.padding;
  if (copy.bursts > 1) {
    const uint64_t sides = uint64_t{copy.ends.element_bytes} * (copy.padding.left + copy.padding.right);
    const uint64_t blocks = (copy.length + sides + block_bytes - 1) / block_bytes;
    bursts.src_gap = static_cast<int64_t>(copy.src_stride - copy.length);
    if (copy.dst_stride == copy.length && sides == 0) {
      bursts.form = Form::compact;
    } else if (copy.dst_stride % block_bytes != 0 || copy.dst_stride < blocks * block_bytes) {
      fail(bad, "is given burst_dst_stride = {}, and takes a multiple of {} from {} up, or len_burst with no padding",
           copy.dst_stride, block_bytes, blocks * block_bytes);
    } else {
      bursts.dst_gap = static_cast<int64_t>(copy.dst_stride / block_bytes - blocks);
    }
  }
  lower(bursts, context, [&](Transfer transfer) {
    if (!copy.padding.has_value) transfer.padding.content = Content::first_element;
    emit_loops(transfer, {copy.inner, copy.outer}, emit);
  });
}

void lower(const abi::AccumulatorLoad& load, Context& /*context*/, const TransferSink& emit) {
  require_range("n_burst", load.bursts, 0, max_bursts);
  if (load.bursts == 0 || load.length == 0) return;
  const auto bytes = [&](uint64_t gap) { return (load.length + gap) * block_bytes; };
  emit({.dst = {load.dst, bytes(load.dst_gap)},
        .src = {load.src, bytes(load.src_gap)},
        .run_bytes = bytes(0),
        .runs = load.bursts});
}

}  // namespace ascsim::isa
