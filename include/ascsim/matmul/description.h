// Turns the template arguments of a Matmul object into plain data, and says which of them no chip takes.
#pragma once

#include "ascsim/abi/mmad.h"
#include "ascsim/matmul/callbacks.h"
#include "ascsim/matmul/static_tiling.h"

namespace ascsim::matmul {

using abi::Space;
using abi::Type;
using Form = abi::Mmad::Form;

struct OperandKind {
  Type type = Type::none;
  Space space = Space::gm;
  CubeFormat format = CubeFormat::ND;
  LayoutMode layout = LayoutMode::NONE;
  bool transposable = false;
  bool shared = false;
};

struct Description {
  OperandKind a, b, c, bias, scale_a, scale_b;
  Form form = Form::plain;
  Policy policy = Policy::plain;
  bool cube_only = false;
  MatmulConfig config;

  [[nodiscard]] constexpr bool dual_master() const { return config.enableMixDualMaster && !cube_only; }
  [[nodiscard]] constexpr bool loads_whole_steps() const { return config.doMultiDataLoad || config.doSpecialMDL; }
};

constexpr uint32_t bits(Type type) {
  return type == Type::f32 || type == Type::s32                         ? 32
         : type == Type::f16 || type == Type::bf16                      ? 16
         : type == Type::s4 || type == Type::e2m1 || type == Type::e1m2 ? 4
                                                                        : 8;
}

// What products of this type are summed in.
constexpr Type sum_type(Type type) { return type == Type::s8 || type == Type::s4 ? Type::s32 : Type::f32; }

constexpr MatmulConfig config_of(const MatmulConfig& config) { return config; }
constexpr MatmulConfig config_of(const MatmulApiStaticTiling& constants) { return constants.cfg; }

template <class T>
constexpr OperandKind kind_of() {
  return {api::type_of<typename T::T>, api::space_of(T::pos), T::format, T::layout, T::isTrans, T::ibShare};
}

template <class T>
constexpr OperandKind scale_kind_of() {
  if constexpr (has_scale<T>) {
    return {Type::e8m0, api::space_of(T::scalePosition), T::scaleFormat, LayoutMode::NONE, T::isScaleTrans};
  }
  return {};
}

template <class A, class B, class C, class Bias>
constexpr Description describe(const MatmulConfig& config, Policy policy, bool cube_only) {
  const Form form = has_scale<A> && has_scale<B> ? Form::scaled : is_sparse<B> ? Form::sparse : Form::plain;
  return {kind_of<A>(),       kind_of<B>(), kind_of<C>(), kind_of<Bias>(), scale_kind_of<A>(),
          scale_kind_of<B>(), form,         policy,       cube_only,       config};
}

// The types that go with one type of A on this chip. They are empty if it has no such product.
struct Partners {
  api::TypeSet b = 0, c = 0, bias = 0;
};

constexpr Partners partners_of(Type a, Form form) {
  using namespace api::types;
  constexpr bool old = api::arch == 2201;
  constexpr api::TypeSet floats = f32 | f16 | bf16, biases = old ? f32 | f16 : floats, fp8 = e4m3 | e5m2;
  const api::TypeSet own = api::set_of(a);
  if (form == Form::sparse) return old && own == s8 ? Partners{s8, s32 | f16 | s8, s32} : Partners{};
  if (form == Form::scaled) {
    return old || (own & (fp8 | f4)) == 0 ? Partners{} : Partners{(own & f4) != 0 ? f4 : fp8, floats, biases};
  }
  if (own == f32) return {own, floats, biases};
  if ((own & floats) != 0) return {own, floats | s8, biases};
  if (own == s8) return {own, s32 | f16 | s8 | (old ? absent : bf16), s32};
  if (old) return own == s4 ? Partners{own, s32 | f16, s32} : Partners{};
  if ((own & fp8) != 0) return {fp8, floats | e4m3, biases};
  return own == hif8 ? Partners{own, floats | hif8, biases} : Partners{};
}

constexpr api::Message type_refusal(const Description& d) {
  const Partners partners = partners_of(d.a.type, d.form);
  const char* name = d.form == Form::scaled   ? "Matmul with scales"
                     : d.form == Form::sparse ? "A sparse Matmul"
                                              : "Matmul";
  api::Message message;
  if (partners.b == 0) return message << name << " does not take A of " << d.a.type << " on " << api::arch_name;
  const bool b_fits = (partners.b & api::set_of(d.b.type)) != 0;
  if (b_fits && (partners.c & api::set_of(d.c.type)) != 0) return message;
  message << name << " with A of " << d.a.type << " does not take " << (b_fits ? "C of " : "B of ")
          << (b_fits ? d.c.type : d.b.type) << " on " << api::arch_name;
  const char* separator = "; it takes ";
  for (api::TypeSet rest = b_fits ? partners.c : partners.b; rest != 0; rest &= rest - 1) {
    message << separator << static_cast<Type>(__builtin_ctzll(rest));
    separator = ", ";
  }
  return message;
}

constexpr const char* placement_refusal(const Description& d) {
  constexpr bool old = api::arch == 2201;
  for (const OperandKind* kind : {&d.a, &d.b, &d.c}) {
    const CubeFormat format = kind->format;
    if (format == CubeFormat::COLUMN_MAJOR && (old || kind->space != Space::gm || d.form == Form::scaled))
      return "takes CubeFormat::COLUMN_MAJOR only on dav-3510, in Global Memory, and without scales";
    const bool is_vector = format == CubeFormat::VECTOR || format == CubeFormat::SCALAR;
    if (format != CubeFormat::ND && format != CubeFormat::NZ && format != CubeFormat::COLUMN_MAJOR &&
        !(kind == &d.c ? format == CubeFormat::ND_ALIGN : is_vector && kind == &d.a))
      return "takes the formats ND, NZ and COLUMN_MAJOR, and also VECTOR for A and ND_ALIGN for C";
  }
  for (const OperandKind* kind : {&d.a, &d.b, &d.scale_a, &d.scale_b, &d.bias}) {
    if (kind == &d.bias && kind->space == d.c.space) continue;  // the default for a bias is the type of C
    if (kind->space != Space::gm && kind->space != Space::ub && kind->space != Space::l1)
      return "takes its inputs at the positions GM, VECOUT and TSCM";
    if (kind->space == Space::l1 && kind == &d.bias && old) return "takes a bias at TPosition::TSCM only on dav-3510";
    if (kind->space == Space::l1 && kind != &d.bias && kind->format != CubeFormat::NZ && !old)
      return "takes only CubeFormat::NZ at TPosition::TSCM";
  }
  if (d.c.space == Space::l0c && (!old || d.c.format != CubeFormat::NZ || d.c.type != sum_type(d.a.type)))
    return "takes C at TPosition::CO1 only on dav-2201, as NZ, and in the type of the sums: float or int32_t";
  if (d.a.layout != d.b.layout) return "needs A and B to have the same LayoutMode";
  if (d.form == Form::sparse && !d.b.transposable) return "needs a SparseMatmulType to be transposed";
  return nullptr;
}

constexpr const char* config_refusal(const Description& d) {
  const MatmulConfig& c = d.config;
  const bool both_shared = d.a.shared && d.b.shared;
  if ((d.form == Form::scaled) != (d.policy == Policy::scaled))
    return "needs MatmulWithScalePolicy and two operands of MatmulTypeWithScale to go together";
  if ((d.policy == Policy::split_m || d.policy == Policy::split_n) && (api::arch == 2201 || !both_shared))
    return "splits its results between two vector cores only on dav-3510, and with IBSHARE on both A and B";
  if ((d.policy == Policy::three_by_three || d.form == Form::sparse) && !(c.doMultiDataLoad && d.cube_only))
    return "takes NBuffer33MatmulPolicy and a sparse B only with the MDL template and ASCENDC_CUBE_ONLY";
  if (c.doIBShareNorm && d.cube_only) return "has no IBShare template under ASCENDC_CUBE_ONLY";
  if (c.isPartialOutput && !c.doMultiDataLoad) return "takes isPartialOutput only with the MDL template";
  if (c.doBasicBlock && sum_type(d.a.type) == Type::s32) return "has no BasicBlock template for integers";
  if (c.isEnableChannelSplit && (d.c.format != CubeFormat::NZ || d.c.type != Type::f32 || d.c.space != Space::gm))
    return "takes isEnableChannelSplit only for C of float, as NZ, in Global Memory";
  if (c.intraBlockPartSum) return "has no intraBlockPartSum on this chip";
  if ((c.enableRelu || c.isCO1Shared) && api::arch == 2201) return "takes enableRelu and isCO1Shared only on dav-3510";
  if (c.enableMixDualMaster && (d.a.space != Space::gm || d.b.space != Space::gm))
    return "takes enableMixDualMaster only with its inputs in Global Memory";
  return nullptr;
}

// Empty if the chip takes it.
constexpr api::Message refusal(const Description& d) {
  api::Message message = type_refusal(d);
  const char* reason = placement_refusal(d) != nullptr ? placement_refusal(d) : config_refusal(d);
  return message.size() != 0 || reason == nullptr ? message : message << "Matmul " << reason;
}

}  // namespace ascsim::matmul
