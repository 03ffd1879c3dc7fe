// Compare, which gives one bit for each lane, Select, which takes one, and the CMPMASK register between them.
#pragma once

#include "ascsim/abi/compare.h"
#include "ascsim/api/arithmetic_calls.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT = 0, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR = 0, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascsim::api::choices {

using namespace types;
using arithmetic::ByCount;
using arithmetic::ByRepeats;
using arithmetic::is_tensor;
using AscendC::LocalTensor;
using AscendC::PrimT;

inline constexpr TypeSet all_on_3510 = s8 | u8 | s16 | u16 | f16 | bf16 | s32 | u32 | f32 | s64 | u64;

struct Comparing {
  static constexpr const char* name = "Compare";
  static constexpr Support support{f16 | s32 | f32, all_on_3510 | f64};
};
struct ComparingScalar : Comparing {
  static constexpr const char* name = "Compares";
};
struct Selecting {
  static constexpr const char* name = "Select";
  static constexpr Support support{f16 | f32, all_on_3510 | c32 | c64};
};

// Stands for a BinaryConfig that the caller left out, which makes Select take two tensors as vectors.
inline constexpr AscendC::BinaryConfig no_config{-1};

// Two sources, of which one may be a scalar. If both are tensors, that at `element` stands for its first element.
// `Spelled` is the element type if the user wrote it.
template <class A, class B = A, int element = -1, class Spelled = AscendC::BinaryDefaultType>
struct Sources {
  static_assert(is_tensor<A> || is_tensor<B>, "one of src0 and src1 must be a LocalTensor");
  using T = typename std::conditional_t<is_tensor<A>, A, B>::PrimType;
  static constexpr bool both = is_tensor<A> && is_tensor<B>;
  static_assert(!both || std::is_same_v<A, B>, "src0 and src1 must have the same element type");
  static_assert(arch != 2201 || (is_tensor<A> && (!both || element < 0)),
                "dav-2201 takes a scalar only as src1, and only as a value; anything else needs dav-3510");
  static_assert(arch != 2201 || is_tensor<B> || std::is_same_v<B, T> ||
                    !std::is_same_v<Spelled, AscendC::BinaryDefaultType>,
                Message() << "the scalar is " << type_of<B> << ", and the tensor holds "
                          << type_of<T> << "; cast the scalar");

  template <int index, class Form, class Argument>
  __aicore__ static abi::Choice at(const Form& form, const Argument& argument) {
    using Kind = abi::Choice::Kind;
    if constexpr (is_tensor<Argument>) {
      return {both && index == element ? Kind::element : Kind::tensor, form.template place<void>(argument, index + 1)};
    } else {
      return {Kind::immediate, {}, scalar_bits(static_cast<T>(argument))};
    }
  }
};

// The bits of the repeats follow one another, whatever the strides of `dst`.
template <class Row, class S, class Form, class U, class A, class B>
__aicore__ inline void compare(const Form& form, const LocalTensor<U>& dst, const A& src0, const B& src1,
                               AscendC::CMPMODE mode) {
  using T = typename S::T;
  arithmetic::require_types<Row, Form, T>();
  ASCSIM_REQUIRE_TYPE("the dst of a comparison", PrimT<U>, s8 | u8, s8 | u8);
  abi::issue(abi::VectorCompare{type_of<T>, static_cast<abi::Relation>(mode), false, operand(dst),
                                S::template at<0>(form, src0), S::template at<1>(form, src1),
                                form.template lanes<T>()});
}

// A selection that takes its bits from CMPMASK.
template <class S, class Form, class T, class A, class B>
__aicore__ inline abi::VectorSelect selection(const Form& form, const LocalTensor<T>& dst, const A& src0, const B& src1,
                                              AscendC::SELMODE mode) {
  static_assert(std::is_same_v<PrimT<T>, typename S::T>, "dst and the sources must have the same element type");
  arithmetic::require_types<Selecting, Form, PrimT<T>>();
  return {type_of<PrimT<T>>,
          static_cast<abi::SelectMode>(mode),
          true,
          form.template place<void>(dst, 0),
          {},
          S::template at<0>(form, src0),
          S::template at<1>(form, src1),
          form.template lanes<PrimT<T>>()};
}

template <class U>
__aicore__ inline void select_by(const LocalTensor<U>& bits, abi::VectorSelect select) {
  // int8_t is not documented, but operators that are built for the chip use it.
  ASCSIM_REQUIRE_TYPE("the selMask of Select", PrimT<U>, s8 | u8 | u16 | u32 | u64, s8 | u8 | u16 | u32 | u64);
  select.from_register = false;
  select.bits = operand(bits);
  abi::issue(select);
}

// The right side of `dst = a < b`.
template <class T>
struct Comparison {
  LocalTensor<T> a;
  LocalTensor<T> b;
  AscendC::CMPMODE mode;

  // LocalTensor's assignment looks for one function of this name, so both types of dst convert to this.
  struct Bits {
    __aicore__ Bits(const LocalTensor<uint8_t>& dst) : tensor(dst) {}
    __aicore__ Bits(const LocalTensor<int8_t>& dst) : tensor(dst.view()) {}
    LocalTensor<uint8_t> tensor;
  };
  __aicore__ void assign_to(Bits dst) const {
    compare<Comparing, Sources<LocalTensor<T>>>(ByCount<>{a.GetSize()}, dst.tensor, a, b, mode);
  }
};

}  // namespace ascsim::api::choices

namespace AscendC {

template <class T, class U>
__aicore__ inline void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                               CMPMODE cmpMode, uint32_t count) {
  namespace choices = ascsim::api::choices;
  choices::compare<choices::Comparing, choices::Sources<LocalTensor<T>>>(choices::ByCount<>{count}, dst, src0, src1,
                                                                         cmpMode);
}

template <class T, class U, bool isSetMask = true>
__aicore__ inline void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                               CMPMODE cmpMode, ascsim::api::Mask mask, uint8_t repeatTime,
                               const BinaryRepeatParams& repeatParams) {
  namespace choices = ascsim::api::choices;
  choices::compare<choices::Comparing, choices::Sources<LocalTensor<T>>>(
      choices::ByRepeats<isSetMask>(mask, repeatTime, repeatParams), dst, src0, src1, cmpMode);
}

// One repeat, into CMPMASK.
template <class T, bool isSetMask = true>
__aicore__ inline void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                               ascsim::api::Mask mask, const BinaryRepeatParams& repeatParams) {
  namespace abi = ascsim::abi;
  using S = ascsim::api::choices::Sources<LocalTensor<T>>;
  ASCSIM_REQUIRE_TYPE("Compare into the register", PrimT<T>, f16 | f32, f16 | f32);
  const ascsim::api::choices::ByRepeats<isSetMask> form(mask, 1, repeatParams);
  abi::issue(abi::VectorCompare{ascsim::api::type_of<PrimT<T>>,
                                static_cast<abi::Relation>(cmpMode),
                                true,
                                {},
                                S::template at<0>(form, src0),
                                S::template at<1>(form, src1),
                                form.template lanes<PrimT<T>>()});
}

#define ASCSIM_COMPARE_SCALAR(Name)                                                                                  \
  template <class T = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,                           \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B>                           \
  __aicore__ inline void Name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE cmpMode,              \
                              uint32_t count) {                                                                      \
    namespace choices = ascsim::api::choices;                                                                        \
    choices::compare<choices::ComparingScalar, choices::Sources<A, B, config.scalarTensorIndex, T>>(                 \
        choices::ByCount<>{count}, dst, src0, src1, cmpMode);                                                        \
  }                                                                                                                  \
  template <class T = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,                           \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B>                           \
  __aicore__ inline void Name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE cmpMode,              \
                              ascsim::api::Mask mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {   \
    namespace choices = ascsim::api::choices;                                                                        \
    const choices::ByRepeats<isSetMask> form(mask, repeatTime, repeatParams);                                        \
    choices::compare<choices::ComparingScalar, choices::Sources<A, B, config.scalarTensorIndex, T>>(form, dst, src0, \
                                                                                                    src1, cmpMode);  \
  }
ASCSIM_COMPARE_SCALAR(Compares)
ASCSIM_COMPARE_SCALAR(CompareScalar)
#undef ASCSIM_COMPARE_SCALAR

#define ASCSIM_COMPARE_OPERATOR(symbol, mode)                                                         \
  template <class T>                                                                                  \
  __aicore__ inline ascsim::api::choices::Comparison<T> operator symbol(const LocalTensor<T>& src0,   \
                                                                        const LocalTensor<T>& src1) { \
    return {src0, src1, CMPMODE::mode};                                                               \
  }
ASCSIM_COMPARE_OPERATOR(<, LT)
ASCSIM_COMPARE_OPERATOR(>, GT)
ASCSIM_COMPARE_OPERATOR(==, EQ)
ASCSIM_COMPARE_OPERATOR(<=, LE)
ASCSIM_COMPARE_OPERATOR(>=, GE)
ASCSIM_COMPARE_OPERATOR(!=, NE)
#undef ASCSIM_COMPARE_OPERATOR

template <class T>
__aicore__ inline void GetCmpMask(const LocalTensor<T>& dst) {
  ascsim::abi::issue(ascsim::abi::MoveCmpMask{false, ascsim::api::operand(dst)});
}

template <class T>
__aicore__ inline void SetCmpMask(const LocalTensor<T>& src) {
  ascsim::abi::issue(ascsim::abi::MoveCmpMask{true, ascsim::api::operand(src)});
}

template <class Spelled = BinaryDefaultType, class = BinaryDefaultType,
          const BinaryConfig& config = ascsim::api::choices::no_config, class T, class U, class A, class B>
__aicore__ inline void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1,
                              SELMODE selMode, uint32_t count) {
  namespace choices = ascsim::api::choices;
  choices::select_by(selMask, choices::selection<choices::Sources<A, B, config.scalarTensorIndex, Spelled>>(
                                  choices::ByCount<>{count}, dst, src0, src1, selMode));
}

template <class Spelled = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = ascsim::api::choices::no_config, class T, class U, class A, class B>
__aicore__ inline void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1,
                              SELMODE selMode, ascsim::api::Mask mask, uint8_t repeatTime,
                              const BinaryRepeatParams& repeatParams) {
  namespace choices = ascsim::api::choices;
  // Documented for dav-2201: isSetMask has no effect.
  constexpr bool sets_mask = isSetMask || ascsim::api::arch == 2201;
  const choices::ByRepeats<sets_mask> form(mask, repeatTime, repeatParams);
  choices::select_by(selMask, choices::selection<choices::Sources<A, B, config.scalarTensorIndex, Spelled>>(
                                  form, dst, src0, src1, selMode));
}

// The mask register gives the lanes, and CMPMASK the scalar.
template <class T, class U>
__aicore__ inline void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                              uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  namespace choices = ascsim::api::choices;
  const choices::ByRepeats<false> form(MASK_PLACEHOLDER, repeatTime, repeatParams);
  auto select =
      choices::selection<choices::Sources<LocalTensor<T>>>(form, dst, src0, src0, SELMODE::VSEL_TENSOR_SCALAR_MODE);
  select.src1 = {ascsim::abi::Choice::Kind::cmpmask};
  choices::select_by(selMask, select);
}

// The mask register gives the lanes, and CMPMASK the bits or their address.
template <class T, SELMODE selMode>
__aicore__ inline void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                              uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  namespace choices = ascsim::api::choices;
  const choices::ByRepeats<false> form(MASK_PLACEHOLDER, repeatTime, repeatParams);
  ascsim::abi::issue(choices::selection<choices::Sources<LocalTensor<T>>>(form, dst, src0, src1, selMode));
}

}  // namespace AscendC
