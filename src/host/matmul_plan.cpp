// Checks a request for a Matmul tiling, and finds the largest base block that the buffers hold.
#include "host/matmul_plan.h"

#include <algorithm>
#include <string>

#include "chips/chips.h"

namespace ascsim::host {
namespace {

using namespace matmul::plan;
using namespace matmul_tiling;

constexpr int32_t scale_pair = 2 * scale_group;  // MX scales are stored in pairs
constexpr int32_t sparse_k_unit = 64;            // so that the halved B fills whole fractals

const chips::Architecture& chip_of(const Request& request) {
  const bool is_950 = request.platform.socVersion == platform_ascendc::SocVersion::ASCEND950;
  return *chips::find_model(is_950 ? "dav-3510" : "dav-2201")->architecture;
}

int64_t room(uint64_t capacity, int32_t limit) {
  return static_cast<int64_t>(std::min<uint64_t>(capacity, limit < 0 ? INT32_MAX : limit));
}

bool is_small_float(DataType type) { return type >= DataType::DT_HIFLOAT8; }

bool is_transposed(const detail::Matrix& matrix) {
  return matrix.transposed != (matrix.format == CubeFormat::COLUMN_MAJOR);
}

void check_types(const Request& request) {
  const bool scaled = request.mad == MatrixMadType::MXMODE;
  for (const detail::Matrix& matrix : {request.a, request.b, request.c, request.bias}) {
    if (bits_of(matrix.type) == 0) throw NoPlan("no matrix has DataType {}", static_cast<int>(matrix.type));
    if (chip_of(request).number == 2201 && (scaled || is_small_float(matrix.type))) {
      throw NoPlan("MX and the floats of 8 and 4 bits need Ascend 950");
    }
  }
  if (request.config.mmConfigType != 0 && request.config.mmConfigType != 1) {
    throw NoPlan("mmConfigType is {}, and must be 0 (Norm) or 1 (MDL)", request.config.mmConfigType);
  }
}

void check_scales(const Request& request, const Setting& setting, const TCubeTiling& t) {
  const bool both_global = request.a.position == TPosition::GM && request.b.position == TPosition::GM;
  if (!both_global && ceil_div(t.singleCoreK, scale_group) % 2 != 0) {
    throw NoPlan("singleCoreK = {} has an odd number of MX scales, which needs both A and B in GM", t.singleCoreK);
  }
  for (const auto& [input, outer] : {std::pair(setting.a, request.m), std::pair(setting.b, request.n)}) {
    const int32_t inner = length_of(input.k_is_inner ? request.k : outer);
    if (input.bits == 4 && inner % 2 != 0) throw NoPlan("an inner axis of {} 4-bit elements is odd", inner);
  }
}

void check_fixed_base(char name, int32_t base, int64_t most) {
  if (base > most) throw NoPlan("base{} = {} exceeds the {} that one core's share is padded to", name, base, most);
}

// Fits one core's share into the buffers.
class Blocks {
 public:
  explicit Blocks(const Request& request) : request_(request), setting_(setting_of(request)) {}

  // Halves the recommended block until it fits: first with every wish met, then at all.
  [[nodiscard]] TCubeTiling choose(const TCubeTiling& shares) const {
    std::string obstacle;
    for (const bool generous : {true, false}) {
      TCubeTiling t = largest(shares);
      do {
        obstacle = fit(t, generous);
        if (obstacle.empty()) return t;
      } while (shrink(t));
      obstacle = fmt::format("a base block of {} x {} x {} {}", t.baseM, t.baseN, t.baseK, obstacle);
    }
    throw NoPlan("{}", obstacle);
  }

 private:
  [[nodiscard]] bool scheduled(ScheduleType type) const { return request_.config.scheduleType == type; }

  [[nodiscard]] TCubeTiling largest(TCubeTiling t) const {
    const auto base = [](const Axis& axis, int64_t share, int64_t best, int64_t unit) {
      return static_cast<int32_t>(axis.base > 0 ? axis.base : round_up(std::min(share, best), unit));
    };
    t.baseM = base(request_.m, t.singleCoreM, best_base_m, setting_.a.outer_unit());
    t.baseN = base(request_.n, t.singleCoreN, best_base_n, setting_.b.outer_unit());
    int64_t best_k = best_base_k_bits / std::max(setting_.a.bits, setting_.b.bits);
    if (2 * std::max(t.baseM, t.baseN) <= best_base_n) best_k *= 2;  // so that a narrow block fills L0 too
    if (scheduled(ScheduleType::N_BUFFER_33)) best_k = std::max(best_k, ceil_div(t.singleCoreK, n_buffer_blocks));
    t.baseK = base(request_.k, t.singleCoreK, best_k, k_unit(request_));
    return t;
  }

  // Halves the side that takes the most room, or K if it alone is in the way. False if none may shrink.
  bool shrink(TCubeTiling& t) const {
    const auto halve = [](const Axis& axis, int32_t& base, int32_t unit) {
      if (axis.base > 0 || base <= unit) return false;
      base = static_cast<int32_t>(round_up(base / 2, unit));
      return true;
    };
    const bool n_buffer = scheduled(ScheduleType::N_BUFFER_33);
    const auto halve_m = [&] {
      const bool needed = n_buffer && ceil_div(t.singleCoreM, t.baseM / 2) > n_buffer_blocks;
      return !needed && halve(request_.m, t.baseM, setting_.a.outer_unit());
    };
    const auto halve_n = [&] { return halve(request_.n, t.baseN, setting_.b.outer_unit()); };
    const auto halve_k = [&] { return !n_buffer && halve(request_.k, t.baseK, k_unit(request_)); };
    if ((t.dbL0A < 2 || t.dbL0B < 2) && halve_k()) return true;
    if (t.baseN >= t.baseM || !bias_fits(t)) return halve_n() || halve_m() || halve_k();
    return halve_m() || halve_n() || halve_k();
  }

  [[nodiscard]] bool bias_fits(const TCubeTiling& t) const {
    return !request_.has_bias || int64_t{t.baseN} * accumulator_bytes <= bias_room();
  }
  [[nodiscard]] int64_t bias_room() const { return room(chip_of(request_).bias, request_.bias_limit); }

  // Sets the depths and steps, or says what is in the way. A generous fit doubles L0A and L0B, and leaves the kernel
  // room for a second block of C.
  std::string fit(TCubeTiling& t, bool generous) const {
    if (!fill_l0(setting_, t)) {
      if (t.dbL0C == 0) return fmt::format("exceeds the {} bytes of L0C", setting_.l0c);
      return t.dbL0A == 0 ? fmt::format("exceeds the {} bytes of L0A", setting_.l0a)
                          : fmt::format("exceeds the {} bytes of L0B", setting_.l0b);
    }
    if (generous && (t.dbL0A < 2 || t.dbL0B < 2)) return "leaves no second buffer";
    if (!bias_fits(t)) return fmt::format("exceeds the {} bytes of the bias table", bias_room());
    if (request_.c.position != TPosition::GM && request_.c.position != TPosition::CO1) {
      const int64_t ub = room(request_.platform.ubSize, request_.ub_limit);
      const bool doubled = generous && (request_.m.base <= 0 || request_.n.base <= 0);
      if (int64_t{t.baseM} * t.baseN * bits_of(request_.c.type) / 8 * (doubled ? 2 : 1) > ub) {
        return fmt::format("exceeds the {} bytes of the Unified Buffer", ub);
      }
    }
    return fit_l1(t, generous);
  }

  std::string fit_l1(TCubeTiling& t, bool generous) const {
    const Steps all = blocks_of(t);
    bool fits = false;
    if (scheduled(ScheduleType::N_BUFFER_33)) {
      if (std::max(all.m, all.k) > n_buffer_blocks) return "cuts A into more than the 3 x 3 blocks of NBuffer33";
      fits = try_steps(setting_, t, {all.m, 1, all.k}, 2);
    } else if (scheduled(ScheduleType::OUTER_PRODUCT) && generous) {
      // Two blocks of C grow together, side by side along the axis that is not walked first.
      const Steps pair = t.iterateOrder == 0 ? Steps{1, 2, all.k} : Steps{2, 1, all.k};
      if (t.dbL0C < 2) return "leaves no second buffer";
      fits = try_steps(setting_, t, pair, 2) || try_steps(setting_, t, pair, 1);
    } else {
      fits = fill_l1(setting_, t);
    }
    return fits ? "" : fmt::format("exceeds the {} bytes of L1", setting_.l1);
  }

  const Request& request_;
  Setting setting_;
};

}  // namespace

int32_t bits_of(DataType type) {
  switch (type) {
    case DataType::DT_FLOAT:
    case DataType::DT_INT32:
      return 32;
    case DataType::DT_FLOAT16:
    case DataType::DT_BF16:
      return 16;
    case DataType::DT_INT8:
    case DataType::DT_UINT8:
    case DataType::DT_HIFLOAT8:
    case DataType::DT_FLOAT8_E5M2:
    case DataType::DT_FLOAT8_E4M3FN:
      return 8;
    case DataType::DT_INT4:
    case DataType::DT_FLOAT4_E2M1:
    case DataType::DT_FLOAT4_E1M2:
      return 4;
    default:
      return 0;
  }
}

Setting setting_of(const Request& request) {
  const int32_t bias_bytes = request.has_bias ? bits_of(request.bias.type) / 8 : 0;
  const int32_t factor_bytes = request.dequant == DequantType::TENSOR ? sizeof(uint64_t) : 0;
  return {.a = {bits_of(request.a.type), !is_transposed(request.a), request.a.position == TPosition::TSCM},
          .b = {bits_of(request.b.type), is_transposed(request.b), request.b.position == TPosition::TSCM},
          .scaled = request.mad == MatrixMadType::MXMODE,
          .column_bytes = bias_bytes + factor_bytes,
          .l1 = room(request.platform.l1Size, request.l1_limit),
          .l0a = room(request.platform.l0ASize, -1),
          .l0b = room(request.platform.l0BSize, -1),
          .l0c = room(request.platform.l0CSize, request.l0c_limit)};
}

int32_t k_unit(const Request& request) {
  const Setting setting = setting_of(request);
  return std::max({setting.a.k_is_inner && setting.b.k_is_inner ? 1 : fractal_rows, setting.a.c0(), setting.b.c0(),
                   setting.scaled ? scale_pair : 1, request.sparse ? sparse_k_unit : 1});
}

TCubeTiling make_plan(const Request& request) {
  if (std::min({length_of(request.m), length_of(request.n), length_of(request.k)}) <= 0) {
    throw NoPlan("the shape is not set: call SetShape or SetOrgShape with positive lengths");
  }
  check_types(request);
  const Setting setting = setting_of(request);

  TCubeTiling t = request.batches;
  const auto original = [](int32_t given, const Axis& axis) { return given > 0 ? given : axis.length; };
  t.M = original(request.m.original, request.m);
  t.N = original(request.n.original, request.n);
  t.Ka = original(request.k.original, request.k);
  t.Kb = original(request.original_kb, request.k);
  t.isBias = request.has_bias ? 1 : 0;
  const MatrixTraverse order = request.traverse == MatrixTraverse::NOSET ? request.config.traverse : request.traverse;
  t.iterateOrder = order == MatrixTraverse::FIRSTN ? 1 : 0;

  share_among_cores(request, t);
  if (setting.scaled) check_scales(request, setting, t);
  check_fixed_base('M', request.m.base, round_up(t.singleCoreM, fractal_rows));
  check_fixed_base('N', request.n.base, round_up(t.singleCoreN, std::max(fractal_rows, setting.b.c0())));
  if (request.k.base > 0 && request.k.base % k_unit(request) != 0)
    throw NoPlan("baseK = {} is not a multiple of {}", request.k.base, k_unit(request));
  t = Blocks(request).choose(t);
  finish(setting, t);
  return t;
}

}  // namespace ascsim::host
