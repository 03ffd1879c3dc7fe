// Chooses each core's share of a matrix product.
#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "host/matmul_plan.h"

namespace ascsim::host {
namespace {

using matmul::plan::ceil_div;
using matmul::plan::round_up;

// Assumed, from the plans that the documentation shows: a core is not worth starting for less of C, or less of K.
constexpr int64_t least_area = 32 * int64_t{256};
constexpr int64_t least_k = 512;

// One way to cut an axis.
struct Cut {
  int64_t share, pieces;
  bool ragged;  // the last piece is shorter
};

// Every cut into at most `cores` pieces that the program allows, the longest share first. A share that the program
// fixes may need more.
std::vector<Cut> cuts_of(char name, const Axis& axis, int64_t fractal, int64_t cores) {
  const int64_t length = length_of(axis);
  const auto cut = [&](int64_t share) {
    return Cut{share, ceil_div(length, share), share < length && length % share != 0};
  };
  if (axis.share > 0) return {cut(axis.share)};

  const int64_t wanted_unit = std::max(axis.share_unit, 1);
  const int64_t unit = std::lcm(std::lcm(fractal, wanted_unit), std::max<int64_t>(axis.base, 1));
  const int64_t whole = std::min<int64_t>(round_up(length, wanted_unit), INT32_MAX);
  std::vector<Cut> cuts;
  for (int64_t pieces = 1; pieces <= cores; ++pieces) {
    const int64_t even = std::max<int64_t>(ceil_div(length, pieces), axis.least_share);
    const int64_t share = std::min(round_up(even, unit), whole);
    const bool allowed = share >= axis.least_share && (axis.most_share <= 0 || share <= axis.most_share);
    if (allowed && (cuts.empty() || cuts.back().share != share)) cuts.push_back(cut(share));
  }
  if (cuts.empty()) {
    throw NoPlan("{} = {} cannot be cut for {} cores into multiples of {} between {} and {} (-1 is no limit)", name,
                 length, cores, unit, axis.least_share, axis.most_share);
  }
  return cuts;
}

// Lower is better. Kernels often take every share to be whole, so an even cut is worth a quarter more work.
auto cost(const Request& request, const Cut& m, const Cut& n) {
  const bool fixed_base = request.m.base > 0 || request.n.base > 0;
  const int64_t area = int64_t{length_of(request.m)} * length_of(request.n);
  const int64_t cores = m.pieces * n.pieces;
  const int64_t idle_cores = fixed_base ? 0 : std::max<int64_t>(cores - std::max<int64_t>(area / least_area, 1), 0);
  const double work = static_cast<double>(m.share * n.share) * (m.ragged || n.ragged ? 1.25 : 1);
  const int64_t blocks = fixed_base ? 0 : ceil_div(m.share, best_base_m) * ceil_div(n.share, best_base_n);
  // Assumed, as samples count on it: a tie cuts M, but N when the program has fixed the base block.
  return std::tuple(idle_cores, work, blocks, fixed_base ? m.pieces : n.pieces);
}

// K takes the cores that M and N leave.
Cut cut_k(const Request& request, int64_t cores) {
  const std::vector<Cut> cuts = cuts_of('K', request.k, k_unit(request), request.split_k ? cores : 1);
  Cut best = cuts.front();
  for (const Cut& cut : cuts) {
    if (cut.share >= least_k && (best.ragged || !cut.ragged)) best = cut;
  }
  return request.split_k ? best : Cut{best.share, 1, false};
}

}  // namespace

void share_among_cores(const Request& request, TCubeTiling& tiling) {
  const int64_t cores = std::min<int64_t>(request.cores, request.platform_cores);
  const matmul::plan::Setting setting = setting_of(request);
  Axis m_axis = request.m;
  if (request.config.scheduleType == matmul_tiling::ScheduleType::N_BUFFER_33) {
    const int64_t most = int64_t{n_buffer_blocks} * (m_axis.base > 0 ? m_axis.base : best_base_m);
    if (m_axis.most_share <= 0 || m_axis.most_share > most) m_axis.most_share = static_cast<int32_t>(most);
  }
  // A share of C's rows starts on a 32-byte block.
  const int64_t n_unit = std::max(setting.b.outer_unit(), 256 / bits_of(request.c.type));
  const std::vector<Cut> m_cuts = cuts_of('M', m_axis, setting.a.outer_unit(), cores);
  const std::vector<Cut> n_cuts = cuts_of('N', request.n, n_unit, cores);
  const int64_t k_pieces = request.split_k ? cuts_of('K', request.k, k_unit(request), cores).front().pieces : 1;

  // With SetSingleShape there may be more shares than cores, and the kernel loops over them.
  Cut m = m_cuts.front();
  Cut n = n_cuts.front();
  const int64_t fewest = m.pieces * n.pieces;
  if (fewest > cores / k_pieces && request.m.share <= 0 && request.n.share <= 0 && request.k.share <= 0) {
    throw NoPlan("the longest shares allowed need {} cores, and SetDim gives {}", fewest * k_pieces, cores);
  }
  for (const Cut& m_cut : m_cuts) {
    for (const Cut& n_cut : n_cuts) {
      if (m_cut.pieces * n_cut.pieces <= cores / k_pieces && cost(request, m_cut, n_cut) < cost(request, m, n)) {
        m = m_cut;
        n = n_cut;
      }
    }
  }
  const int64_t planes = std::min(m.pieces * n.pieces, cores);
  const Cut k = cut_k(request, std::max(cores / planes, std::min(k_pieces, cores)));
  tiling.usedCoreNum = static_cast<int32_t>(std::min(planes * k.pieces, cores));
  tiling.singleCoreM = static_cast<int32_t>(m.share);
  tiling.singleCoreN = static_cast<int32_t>(n.share);
  tiling.singleCoreK = static_cast<int32_t>(k.share);
}

}  // namespace ascsim::host
