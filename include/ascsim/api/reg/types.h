// Vector functions and their registers, and the ways that every call on registers reaches the machine.
#pragma once

#include "ascsim/abi/registers.h"
#include "ascsim/abi/threads.h"
#include "ascsim/api/types.h"

namespace ascsim::reg {

using abi::Register;

// Starts as poison, as on-chip memory does.
struct Storage : Register {
  __aicore__ Storage() {
    __builtin_memset(bytes, 0xFF, sizeof(bytes));
    newest_load = 0;
    state = State::unwritten;
    full = 0;
  }

  // For a result that the next instruction writes whole.
  struct Blank {};
  __aicore__ explicit Storage(Blank /*blank*/) {}
};

struct Unaligned : abi::Unaligned {
  __aicore__ Unaligned() : abi::Unaligned{} {}
};

struct Scope {
  __aicore__ Scope() { abi::begin_vector_function(); }
  __aicore__ ~Scope() { abi::end_vector_function(); }
};

template <class Call>
__aicore__ inline void invoke(void* call) {
  (*static_cast<Call*>(call))();
}

}  // namespace ascsim::reg

template <auto function, class... Arguments>
__aicore__ inline void asc_vf_call(Arguments... arguments) {
  auto call = [=] __aicore__() { function(arguments...); };
  ascsim::abi::call_vector_function(ascsim::reg::invoke<decltype(call)>, &call, sizeof(call));
}

#if __ASCSIM_ARCH__ == 3510
// Starts SIMT threads.
template <auto function, class... Arguments>
__aicore__ inline void asc_vf_call(dim3 threadNums, Arguments... arguments) {
  auto call = [=] __aicore__() { function(arguments...); };
  ascsim::abi::call_threads(ascsim::abi::thread_code(ascsim::reg::invoke<decltype(call)>),
                            {threadNums.x, threadNums.y, threadNums.z}, &call, sizeof(call));
}
#endif

// The older spelling: the block after it is a vector function.
#if __ASCSIM_ARCH__ == 2201
#define __VEC_SCOPE__ static_assert(false, "dav-2201 has no vector functions; __VEC_SCOPE__ needs dav-3510");
#else
#define __VEC_SCOPE__ if (const ::ascsim::reg::Scope ascsim_scope; true)
#endif

namespace AscendC {

using ::asc_vf_call;

template <auto function, class... Arguments>
__aicore__ inline void VF_CALL(Arguments... arguments) {
  asc_vf_call<function>(arguments...);
}

enum class SpecialPurposeReg : uint8_t { AR };

template <SpecialPurposeReg spr>
__aicore__ inline int64_t GetSpr() {
  static_assert(ascsim::api::arch != 2201 || spr != SpecialPurposeReg::AR, "dav-2201 has no GetSpr; it needs dav-3510");
  return ascsim::abi::squeezed_bytes();
}

template <SpecialPurposeReg spr>
__aicore__ inline void ClearSpr() {
  static_assert(ascsim::api::arch != 2201 || spr != SpecialPurposeReg::AR,
                "dav-2201 has no ClearSpr; it needs dav-3510");
  ascsim::abi::clear_squeezed_bytes();
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::SpecialPurposeReg;

struct DefaultType {};

enum class MaskMergeMode : uint8_t { UNKNOWN, MERGING, ZEROING };
enum class HighLowPart : uint8_t { LOWEST, HIGHEST };

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

// With two registers, the first has the lower half of each element and the second the upper.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  static_assert(regTrait.REG_NUM == 1 || sizeof(T) == 8 || (sizeof(T) == 4 && std::is_class_v<T>),
                "RegTraitNumTwo takes only 64-bit types and complex32");
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  __aicore__ RegTensor() {
    static_assert(ascsim::api::arch != 2201 || ascsim::api::never<T>, "dav-2201 has no registers; they need dav-3510");
  }
  // A cast keeps the bits.
  template <class U>
  __aicore__ explicit RegTensor(const RegTensor<U, regTrait>& other) {
    for (int i = 0; i < REG_NUM; ++i) reg[i] = other.reg[i];
  }

  ascsim::reg::Storage reg[REG_NUM];
};

struct MaskReg : ascsim::reg::Storage {};

// Both are in bytes. `step` is that of the innermost loop.
struct AddrReg {
  uint32_t offset = 0;
  uint32_t step = 0;
};

// Published kernels use either name for either job.
struct UnalignReg : ascsim::reg::Unaligned {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace ascsim::reg {

using AscendC::Reg::MaskMergeMode;
using AscendC::Reg::MaskReg;
using Shuffle = abi::RegisterShuffle::Kind;
using Fill = abi::RegisterFill::Kind;

// As a template argument, this also keeps masks from the overloads for registers.
template <class U>
using Element = typename U::ActualT;

template <class U>
inline constexpr abi::Type type_of = api::type_of<Element<U>>;

// Of an element, and of the part of it that one register holds.
template <class U>
inline constexpr uint8_t size_of = sizeof(Element<U>);
template <class U>
inline constexpr uint8_t part_of = size_of<U> / U::REG_NUM;

template <MaskMergeMode mode, bool can_merge = false>
constexpr bool merges() {
  static_assert(mode != MaskMergeMode::MERGING || can_merge, "this call takes only MaskMergeMode::ZEROING");
  return mode == MaskMergeMode::MERGING;
}

__aicore__ inline void shuffle(Shuffle kind, uint8_t lane_bytes, Register& dst, const Register& a,
                               const Register* b = nullptr, const Register* mask = nullptr, bool merges = false) {
  abi::issue(abi::RegisterShuffle{kind, lane_bytes, false, merges, 0, &dst, nullptr, &a, b, mask});
}

__aicore__ inline void weave(Shuffle kind, uint8_t lane_bytes, Register& first, Register& second, const Register& a,
                             const Register& b, bool of_masks = false) {
  abi::issue(abi::RegisterShuffle{kind, lane_bytes, of_masks, false, 0, &first, &second, &a, &b, nullptr});
}

__aicore__ inline void repack(Shuffle kind, uint8_t lane_bytes, uint8_t part, Register& dst, const Register& src,
                              bool of_masks = false) {
  abi::issue(abi::RegisterShuffle{kind, lane_bytes, of_masks, false, part, &dst, nullptr, &src, nullptr, nullptr});
}

__aicore__ inline void fill(Register& dst, uint8_t lane_bytes, uint64_t bits, const Register* mask = nullptr,
                            bool merges = false) {
  abi::issue(abi::RegisterFill{Fill::constant, abi::Type::none, lane_bytes, merges, 0, bits, &dst, mask});
}

// The first and the second half of the lanes of a double register, or of its mask, with each element in one piece.
struct Halves {
  Storage at[2];
};

template <class U>
__aicore__ inline Halves halves_of(const U& whole) {
  Halves halves;
  if constexpr (std::is_same_v<U, MaskReg>) {
    for (uint8_t i = 0; i < 2; ++i) repack(Shuffle::unpack, 1, i, halves.at[i], whole, true);
  } else {
    weave(Shuffle::interleave, part_of<U>, halves.at[0], halves.at[1], whole.reg[0], whole.reg[1]);
  }
  return halves;
}

template <class U>
__aicore__ inline void assemble(U& whole, Halves& halves) {
  if constexpr (std::is_same_v<U, MaskReg>) {
    weave(Shuffle::deinterleave, 1, whole, halves.at[1], halves.at[0], halves.at[1], true);
  } else {
    weave(Shuffle::deinterleave, part_of<U>, whole.reg[0], whole.reg[1], halves.at[0], halves.at[1]);
  }
}

template <class U>
__aicore__ inline auto& only(U& operand) {
  if constexpr (std::is_same_v<std::remove_const_t<U>, MaskReg>) {
    return operand;
  } else {
    return operand.reg[0];
  }
}

// Calls step(dst, operands...) on plain registers: once, or for each half if `U` is a double register.
template <class U, class Step, class Dst, class... Operands>
__aicore__ inline void lanewise(Step step, Dst& dst, const Operands&... operands) {
  if constexpr (U::REG_NUM == 1) {
    step(only(dst), only(operands)...);
  } else {
    Halves result = halves_of(dst);
    [&](const auto&... halves) {
      for (int i = 0; i < 2; ++i) step(result.at[i], halves.at[i]...);
    }(halves_of(operands)...);
    assemble(dst, result);
  }
}

}  // namespace ascsim::reg

#define ASCSIM_REQUIRE_LANES(name, U, types) ASCSIM_REQUIRE_TYPE(name, ::ascsim::reg::Element<U>, absent, types)
