// Registers that only hold parameters: a call of the C API sets one, and a later call reads it into its descriptor.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

enum class Parameter : uint8_t {
  l1_fractals,
  l1_padding,
  l1_inner_trips,
  l1_inner_src_stride,
  l1_inner_dst_stride,
  l1_outer_trips,
  l1_outer_src_stride,
  l1_outer_dst_stride,
  relu_table,
  quant_table,
  unit_flag,
  channel,
  relu_alpha,
  leaky_alpha,
  quant_post,
  ndim_padding,
  ndim_padding_counts,
  ndim_strides,  // the first of five, which hold the source's stride above the destination's 20 bits
  count = ndim_strides + 5
};

ASCSIM_ENTRY void set_parameter(Parameter which, uint64_t bits, const Site* site = here());
ASCSIM_ENTRY bool has_parameter(Parameter which, const Site* site = here());
ASCSIM_ENTRY uint64_t parameter(Parameter which, uint64_t if_unset = 0, const Site* site = here());

}  // namespace ascsim::abi
