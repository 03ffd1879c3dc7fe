// The CTRL register, whose fields say what becomes of a result that is out of range.
#pragma once

#include "ascsim/abi/convert.h"
#include "ascsim/api/types.h"

namespace ascsim::api {

// The bits from `first` to `last`, both included.
template <int first, int last>
constexpr uint64_t control_field() {
  static_assert(0 <= first && first <= last && last <= 63, "the bits of CTRL need 0 <= startBit <= endBit <= 63");
  return ~uint64_t{0} >> ((63 - last + first) & 63) << (first & 63);
}

template <int first, int last>
constexpr uint64_t writable_control_field() {
  constexpr uint64_t field = control_field<first, last>();
  if constexpr (arch == 2201) {
    static_assert(field == abi::control::keep_infinities, "dav-2201 lets a kernel set only bit 48 of CTRL");
  } else {
    static_assert((field & ~abi::control::writable_on_3510) == 0,
                  "dav-3510 lets a kernel set only bits 6 to 10, 45, 48, 50, 53, 59 and 60 of CTRL");
  }
  return field;
}

}  // namespace ascsim::api

namespace AscendC {

template <int8_t startBit, int8_t endBit>
__aicore__ inline void SetCtrlSpr(int64_t value) {
  constexpr uint64_t field = ascsim::api::writable_control_field<startBit, endBit>();
  if (static_cast<uint64_t>(value) > field >> startBit) {
    ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given {}, which does not fit in bits {} to {}", value,
                      startBit, endBit);
  }
  ascsim::abi::set_control_register(field, static_cast<uint64_t>(value) << startBit);
}

template <int8_t startBit, int8_t endBit>
__aicore__ inline int64_t GetCtrlSpr() {
  constexpr uint64_t field = ascsim::api::control_field<startBit, endBit>();
  return static_cast<int64_t>((ascsim::abi::control_register() & field) >> startBit);
}

template <int8_t startBit, int8_t endBit>
__aicore__ inline void ResetCtrlSpr() {
  static_assert(ascsim::api::arch == 3510 || startBit > endBit, "dav-2201 has no ResetCtrlSpr; it needs dav-3510");
  constexpr uint64_t field = ascsim::api::writable_control_field<startBit, endBit>();
  ascsim::abi::set_control_register(field, ascsim::abi::control::after_reset);
}

struct AscendCUtils {
  // Sets bit 48: 0 makes floats saturate, and 1 keeps infinities and NaNs.
  __aicore__ static void SetOverflow(uint64_t ctrlValue) { SetCtrlSpr<48, 48>(static_cast<int64_t>(ctrlValue)); }
};

enum class SaturationMode : uint8_t { FLOAT, CAST };

}  // namespace AscendC

namespace ascsim::api {

// The bit of CTRL that turns this kind of saturation off.
template <AscendC::SaturationMode mode>
constexpr uint64_t unsaturated_bit() {
  static_assert(arch == 2201 || never<std::integral_constant<AscendC::SaturationMode, mode>>,
                "dav-3510 has no saturation flags; use SetCtrlSpr and GetCtrlSpr");
  return mode == AscendC::SaturationMode::FLOAT ? abi::control::keep_infinities : abi::control::wrap_casts;
}

}  // namespace ascsim::api

namespace AscendC {

template <SaturationMode mode>
__aicore__ inline void SetSaturationFlag(bool enableSat) {
  constexpr uint64_t bit = ascsim::api::unsaturated_bit<mode>();
  ascsim::abi::set_control_register(bit, enableSat ? 0 : bit);
}

template <SaturationMode mode>
__aicore__ inline bool GetSaturationFlag() {
  constexpr uint64_t bit = ascsim::api::unsaturated_bit<mode>();
  return (ascsim::abi::control_register() & bit) == 0;
}

}  // namespace AscendC
