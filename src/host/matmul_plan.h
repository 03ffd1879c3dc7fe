// Turns a request for a Matmul tiling into a plan: first each core's share, then its blocks and buffers.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

#include "ascsim/matmul/buffering.h"
#include "tiling/matmul/matmul_tiling_base.h"

namespace ascsim::host {

using AscendC::tiling::TCubeTiling;
using matmul_tiling::detail::Axis;
using matmul_tiling::detail::Request;

// The block that the documentation recommends. Its K is 64 elements of half.
inline constexpr int32_t best_base_m = 128, best_base_n = 256, best_base_k_bits = 1024;
// NBuffer33 keeps at most this many blocks of A along M, and along K.
inline constexpr int32_t n_buffer_blocks = 3;

// Why a request cannot be met.
struct NoPlan : std::runtime_error {
  template <class... Arguments>
  explicit NoPlan(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

// 0 for a type that no matrix has.
int32_t bits_of(matmul_tiling::DataType type);

// The length that is multiplied, or -1 if the program gave none.
inline int32_t length_of(const Axis& axis) { return axis.length > 0 ? axis.length : axis.original; }

matmul::plan::Setting setting_of(const Request& request);

// What baseK, and a share of K, is a multiple of.
int32_t k_unit(const Request& request);

// Sets usedCoreNum and the singleCore shape. Throws NoPlan.
void share_among_cores(const Request& request, TCubeTiling& tiling);

// Throws NoPlan.
TCubeTiling make_plan(const Request& request);

}  // namespace ascsim::host
