// Logical positions, and the memories that they stand for.
#pragma once

#include "ascsim/abi/base.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

}  // namespace AscendC

namespace ascsim::api {

constexpr abi::Space space_of(AscendC::TPosition position) {
  using abi::Space;
  using AscendC::TPosition;
  switch (position) {
    case TPosition::GM:
    case TPosition::CO2:
    case TPosition::SPM:
      return Space::gm;
    case TPosition::VECIN:
    case TPosition::VECOUT:
    case TPosition::VECCALC:
      return Space::ub;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::TSCM:
      return Space::l1;
    case TPosition::A2:
      return Space::l0a;
    case TPosition::B2:
      return Space::l0b;
    case TPosition::CO1:
      return Space::l0c;
    case TPosition::C2:
      return Space::bias;
    case TPosition::C2PIPE2GM:
      return Space::fixpipe;
    default:
      return Space::none;
  }
}

}  // namespace ascsim::api
