// Moves a tile of sums out of L0C, with the conversion that its types and its quantisation call for.
#pragma once

#include "ascsim/abi/fixpipe.h"
#include "ascsim/matmul/engine/request.h"

namespace ascsim::matmul {

// An index of abi::quant_modes.
__aicore__ inline uint32_t quant_mode_of(const Plan& plan, Quantisation quantisation) {
  const Type from = sum_type(plan.a.type);
  uint32_t plain = from == plan.c_type ? 0 : UINT32_MAX;
  for (uint32_t i = 0; i < sizeof(abi::quant_modes) / sizeof(abi::QuantMode); ++i) {
    const abi::QuantMode mode = abi::quant_modes[i];
    if (mode.from != from || mode.to != plan.c_type || mode.since > api::arch) continue;
    if (!mode.scaled) plain = i;
    if (mode.scaled && quantisation == (mode.per_column ? Quantisation::vector : Quantisation::scalar)) return i;
  }
  if (plain == UINT32_MAX)
    abi::fail(Fault::bad_parameter, "needs a scale to convert its sums to C; call SetQuantScalar or SetQuantVector");
  if (quantisation != Quantisation::none)
    abi::fail(Fault::bad_parameter, "has a quantisation scale, which this chip cannot apply to its types of A and C");
  return plain;
}

// A tile in L0C.
struct Sums {
  Operand at;
  Tile tile;
  uint32_t mode;
  Operand table;  // the scales of its columns, in L1
};

__aicore__ inline void call_back(CopyOut callback, const Product& product, const Sums& sums, const Target& target,
                                 const Spot& spot, uint32_t element_bytes) {
  const int32_t strips = ceil_div(sums.tile.n, fractal_rows), height = round_up(sums.tile.m, fractal_rows);
  constexpr int32_t row_blocks = fractal_rows * sum_bytes / block_bytes;
  const bool nz = target.arrangement == Arrangement::fractals;
  const AscendC::DataCopyOutParams params{static_cast<uint16_t>(strips),
                                          static_cast<uint16_t>(sums.tile.m * row_blocks),
                                          static_cast<uint16_t>((height - sums.tile.m) * row_blocks),
                                          static_cast<uint32_t>(spot.stride / (nz ? block_bytes : element_bytes)),
                                          static_cast<uint16_t>(sums.tile.n),
                                          false,
                                          product.scalar,
                                          sums.table.address};
  const auto bytes = static_cast<uint32_t>(strips * height * fractal_rows * sum_bytes);
  callback(reinterpret_cast<const __gm__ void*>(target.at.address + spot.offset),
           AscendC::LocalTensor<int8_t>(api::LocalView{sums.at, bytes, AscendC::TPosition::CO1}), &params,
           product.user_info, product.user_data);
}

__aicore__ inline void move_out(const Plan& plan, const Product& product, const Sums& sums, const Target& target,
                                const Spot& spot) {
  using Layout = abi::Fixpipe::Layout;
  constexpr bool old = api::arch == 2201;
  const Layout layout = target.arrangement == Arrangement::fractals  ? Layout::nz
                        : target.arrangement == Arrangement::columns ? Layout::dn
                                                                     : Layout::nd;
  const int32_t height = round_up(sums.tile.m, fractal_rows);
  const uint32_t unit = old && layout == Layout::nz ? block_bytes : bits(plan.c_type) / 8;
  const int64_t skipped = int64_t{spot.first_column} * height + int64_t{spot.first_row} * fractal_rows;
  abi::Fixpipe fixpipe{old ? abi::Fixpipe::Form::v220 : abi::Fixpipe::Form::arch3510,
                       layout,
                       target.at.space,
                       plan.c_type,
                       sum_type(plan.a.type),
                       moved(target.at, spot.offset),
                       moved(sums.at, skipped * sum_bytes),
                       static_cast<uint32_t>(spot.rows),
                       static_cast<uint32_t>(spot.columns),
                       static_cast<uint32_t>(height),
                       static_cast<uint32_t>(spot.stride / unit),
                       sums.mode,
                       plan.relu,
                       0,
                       plan.channel_split,
                       product.scalar};
  fixpipe.sub_block = target.second_core;
  fixpipe.has_table = product.quantisation == Quantisation::vector;
  fixpipe.table = moved(sums.table, int64_t{spot.first_column} * 8);
  abi::issue(fixpipe);
}

// Returns the bytes that the tile takes when it is placed alone.
__aicore__ inline int64_t store(const Plan& plan, const Product& product, const Sums& sums, const Target& target,
                                CopyOut callback) {
  const Spot spot = spot_of(plan, target, sums.tile);
  if (spot.extent() == 0) return 0;
  const abi::AtomicMode before = abi::atomic_mode();
  if (target.atomic != 0) abi::set_atomic_mode({plan.c_type, static_cast<abi::AtomicOp>(target.atomic - 1)});
  if (callback != nullptr) {
    call_back(callback, product, sums, target, spot, bits(plan.c_type) / 8);
  } else {
    move_out(plan, product, sums, target, spot);
  }
  abi::set_atomic_mode(before);
  return spot.lines * spot.stride;
}

}  // namespace ascsim::matmul
