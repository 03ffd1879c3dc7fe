// What the user has told a Matmul object, the documented limits on that, and the product that it describes.
#pragma once

#include "ascsim/matmul/engine/request.h"

namespace ascsim::matmul {

__aicore__ inline void require(bool holds, const char* message, int64_t a = 0, int64_t b = 0, int64_t c = 0) {
  if (!holds) abi::fail(Fault::bad_parameter, message, a, b, c);
}

// A tensor that the user has set.
struct Source {
  Operand at{};
  bool transposed = false;
  bool constant = false;  // `at.address` is its bits
  int64_t mirrored = -1;  // the bytes of it that a client has copied from the Unified Buffer to `at`

  [[nodiscard]] __aicore__ bool is_set() const { return constant || at.space != Space::none; }
};

struct Shape {
  int32_t m, n, k;
};

struct Settings {
  Description description;
  TCubeTiling tiling;
  bool tiled = false;
  Shape single{};
  int32_t whole_m = 0, whole_n = 0, whole_ka = 0, whole_kb = 0, whole_c = 0;
  Source a, b, scale_a, scale_b, indices, bias, table;
  Quantisation quantisation = Quantisation::none;
  uint64_t scalar = 0, user_info = 0, user_data = 0;

  __aicore__ void take_tiling(const TCubeTiling& given) {
    tiling = given;
    tiled = true;
    check_tiling();
    single = {tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK};
    whole_m = tiling.M;
    whole_n = tiling.N;
    whole_ka = tiling.Ka;
    whole_kb = tiling.Kb;
    whole_c = 0;
  }

  [[nodiscard]] __aicore__ Plan plan() const {
    require(tiled, "has no tiling; pass one to REGIST_MATMUL_OBJ or to Init");
    const Description& d = description;
    const TCubeTiling& t = tiling;
    const auto a_bits = static_cast<int32_t>(bits(d.a.type));
    // Assumed: any value but 2 means one buffer.
    const auto buffers = [](int32_t db) { return db == 2 ? 2 : 1; };
    const bool outer = d.config.scheduleType == ScheduleType::OUTER_PRODUCT;
    return {{d.a.type, a_bits, t.baseM, t.stepM, t.stepKa, d.a.space == Space::l1 ? 0 : t.depthA1, buffers(t.dbL0A)},
            {d.b.type, d.form == Form::sparse ? a_bits / 2 : a_bits, t.baseN, t.stepN, t.stepKb,
             d.b.space == Space::l1 ? 0 : t.depthB1, buffers(t.dbL0B)},
            d.c.type,
            d.bias.type,
            d.form,
            d.policy,
            t.baseK,
            d.c.space == Space::l0c ? 0 : buffers(t.dbL0C),
            outer && d.config.iterateOrder != IterateOrder::UNDEF ? d.config.iterateOrder == IterateOrder::ORDER_N
                                                                  : t.iterateOrder == 1,
            d.config.isPartialOutput,
            d.config.enableRelu,
            d.config.isEnableChannelSplit,
            d.config.enUnitFlag};
  }

  [[nodiscard]] __aicore__ Product product() const {
    const Description& d = description;
    require(single.m >= 0 && single.n >= 0 && single.k >= 0, "has a single-core shape of M = {}, N = {}, K = {}",
            single.m, single.n, single.k);
    require(a.is_set(), "has no left matrix; call SetTensorA first");
    require(b.is_set(), "has no right matrix; call SetTensorB first");
    require(d.a.format != CubeFormat::VECTOR || (single.m <= 1 && !a.transposed),
            "has A as CubeFormat::VECTOR, which needs M = 1 and no transposing, and M = {}", single.m);
    require(!d.config.isPartialOutput || !bias.is_set(), "has a bias, which isPartialOutput rules out");
    Product product{
        single.m, single.n,  single.k, {matrix_of(true), {}}, {matrix_of(false), {}}, bias.at, quantisation, scalar,
        table.at, user_info, user_data};
    if (d.form == Form::scaled) {
      require(scale_a.is_set() && scale_b.is_set(), "has no scales; call SetTensorScaleA and SetTensorScaleB first");
      require((d.a.space == Space::gm && d.b.space == Space::gm) || ceil_div(single.k, group_k / 2) % 2 == 0,
              "has K = {}, which must round up to an even multiple of 32 unless A and B are in Global Memory",
              single.k);
      product.a.beside = scales_of(true);
      product.b.beside = scales_of(false);
    } else if (d.form == Form::sparse) {
      require(indices.is_set(), "has no indices; call SetSparseIndex first");
      require(b.transposed, "takes a sparse B only transposed");
      product.b.beside = {indices.at, Storage::fractals, true, round_up(whole_n, fractal_rows)};
    }
    return product;
  }

  // C in Global Memory is a part of the whole matrix. On chip it is one core's share, or half of that.
  [[nodiscard]] __aicore__ Target target(Operand at, bool sequential, uint8_t atomic) const {
    const Description& d = description;
    const bool global = at.space == Space::gm;
    require(atomic <= 3, "is given enAtomic = {}, and takes 0 to 3", atomic);
    if (atomic != 0 && !global) abi::fail(Fault::unsupported, "updates on-chip memory atomically, which ascsim lacks");
    Target target{at, Arrangement::rows, sequential ? Placement::alone : Placement::in_matrix, 0, atomic};
    if (at.space == Space::ub && is_paired()) target.split = d.policy == Policy::split_n ? Split::columns : Split::rows;
    const int32_t m = global ? whole_m : ceil_div(single.m, target.split == Split::rows ? 2 : 1);
    const int32_t own_n = whole_c != 0 ? whole_c : global ? whole_n : single.n;
    const int32_t n = ceil_div(own_n, target.split == Split::columns ? 2 : 1);
    if (d.c.format == CubeFormat::NZ || at.space == Space::l1) {
      target.arrangement = Arrangement::fractals;
      target.pitch = round_up(m, fractal_rows);
    } else if (d.c.format == CubeFormat::COLUMN_MAJOR) {
      target.arrangement = Arrangement::columns;
      target.pitch = m;
    } else if (d.c.format == CubeFormat::ND_ALIGN) {
      target.arrangement = Arrangement::padded_rows;
      target.pitch = round_up(n, static_cast<int32_t>(8 * block_bytes / bits(d.c.type)));
    } else {
      target.pitch = n;
    }
    return target;
  }

  // With IBSHARE on both factors, the two vector cores of a block ask for one product together.
  [[nodiscard]] __aicore__ bool is_paired() const {
    return description.a.shared && description.b.shared && !description.cube_only && abi::vector_cores() == 2;
  }

 private:
  __aicore__ void check_tiling() const {
    const TCubeTiling& t = tiling;
    const MatmulConfig& config = description.config;
    require(t.baseM > 0 && t.baseN > 0 && t.baseK > 0,
            "is given baseM = {}, baseN = {}, baseK = {}, which must be positive; did GetTiling fail?", t.baseM,
            t.baseN, t.baseK);
    require(t.baseM % fractal_rows == 0 && t.baseN % fractal_rows == 0,
            "is given baseM = {} and baseN = {}, which must be multiples of 16", t.baseM, t.baseN);
    const int32_t unit_k = description.form == Form::scaled ? group_k : description.a.type == Type::f32 ? 8 : 16;
    require(t.baseK % unit_k == 0, "is given baseK = {}, which must be a multiple of {}", t.baseK, unit_k);
    require(t.stepM > 0 && t.stepKa > 0 && t.depthA1 > 0,
            "is given stepM = {}, stepKa = {}, depthA1 = {}, which must be positive", t.stepM, t.stepKa, t.depthA1);
    require(t.stepN > 0 && t.stepKb > 0 && t.depthB1 > 0,
            "is given stepN = {}, stepKb = {}, depthB1 = {}, which must be positive", t.stepN, t.stepKb, t.depthB1);
    if (config.doBasicBlock) {
      require(
          t.singleCoreM % t.baseM == 0 && t.singleCoreN % t.baseN == 0,
          "is given singleCoreM = {} and singleCoreN = {}, and the BasicBlock template takes only whole base blocks",
          t.singleCoreM, t.singleCoreN);
      require(t.baseM == static_cast<int32_t>(config.basicM) && t.baseN == static_cast<int32_t>(config.basicN) &&
                  t.baseK == static_cast<int32_t>(config.basicK),
              "is given a base block of {} by {} by {}, which is not that of its config", t.baseM, t.baseN, t.baseK);
    }
    if (config.doMultiDataLoad && description.policy != Policy::three_by_three) {
      const int32_t blocks = t.singleCoreK / t.baseK;
      require(t.stepM == 1 || blocks <= t.stepKa,
              "is given stepM = {}, and the MDL template takes only 1 while stepKa = {} is below K's {} blocks",
              t.stepM, t.stepKa, blocks);
      require(t.stepN == 1 || blocks <= t.stepKb,
              "is given stepN = {}, and the MDL template takes only 1 while stepKb = {} is below K's {} blocks",
              t.stepN, t.stepKb, blocks);
    }
  }

  // Documented: on dav-3510 the MDL template takes the shape of a matrix in L1 from SetOrgShape.
  [[nodiscard]] __aicore__ bool holds_one_share(const Source& source) const {
    return source.mirrored >= 0 ||
           (source.at.space == Space::l1 && (api::arch == 2201 || !description.loads_whole_steps()));
  }

  [[nodiscard]] __aicore__ Matrix matrix_of(bool is_a) const {
    const Source& source = is_a ? a : b;
    const OperandKind& kind = is_a ? description.a : description.b;
    if (source.constant) return {source.at, Storage::constant};
    const bool k_inner = (is_a != source.transposed) != (kind.format == CubeFormat::COLUMN_MAJOR);
    const bool share = holds_one_share(source);
    const int32_t own_x = is_a ? single.m : single.n, size = static_cast<int32_t>(bits(kind.type));
    const int32_t x = share ? own_x : is_a ? whole_m : whole_n, k = share ? single.k : is_a ? whole_ka : whole_kb;
    const int32_t outer = k_inner ? x : k, inner = k_inner ? k : x, per_block = 8 * block_bytes / size;
    require(size != 4 || (inner % 2 == 0 && (k_inner ? single.k : own_x) % 2 == 0),
            "has a 4-bit matrix whose rows must be even in length, and are {} of {}", k_inner ? single.k : own_x,
            inner);
    if (kind.format == CubeFormat::VECTOR && source.at.space == Space::l1)
      abi::fail(Fault::unsupported, "has CubeFormat::VECTOR in L1, which ascsim does not support");
    const bool nz = kind.format == CubeFormat::NZ || source.at.space == Space::l1;
    const int32_t lines = nz ? round_up(outer, fractal_rows) : outer;
    const int32_t length = nz || share ? round_up(inner, per_block) : inner;
    const int64_t bytes = int64_t{lines} * length * size / 8;
    if (source.mirrored >= 0 && source.mirrored < bytes) {
      abi::fail(Fault::out_of_bounds, "needs {} rows of {} elements from a tensor that was set with {} bytes", lines,
                length, source.mirrored);
    }
    require(nz || length <= UINT16_MAX || api::arch != 2201 || description.config.intrinsicsCheck,
            "has a matrix with rows of {} elements; above 65535, set intrinsicsCheck in the config", length);
    return {source.at, nz ? Storage::fractals : Storage::rows, k_inner, nz ? lines : length};
  }

  [[nodiscard]] __aicore__ Matrix scales_of(bool is_a) const {
    const Source& source = is_a ? scale_a : scale_b;
    const bool k_inner = is_a != source.transposed, share = holds_one_share(source);
    const int32_t x = share ? (is_a ? single.m : single.n) : is_a ? whole_m : whole_n;
    const int32_t groups = ceil_div(share ? single.k : is_a ? whole_ka : whole_kb, group_k);
    if ((is_a ? description.scale_a : description.scale_b).format == CubeFormat::NZ) {
      require(k_inner, "takes scales in NZ format only with A's as they are, and B's transposed");
      return {source.at, Storage::fractals, true, groups};
    }
    const int32_t unit = !share ? 1 : k_inner ? block_bytes / 2 : block_bytes;
    return {source.at, Storage::rows, k_inner, round_up(k_inner ? groups : x, unit)};
  }
};

}  // namespace ascsim::matmul
