// The parameters of Mmad, as fields and as bits.
#pragma once

#include "ascsim/api/types.h"

namespace AscendC {

struct MmadParams {
  MmadParams() = default;
  __aicore__ MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool cmatrixSource, bool cmatrixInitVal)
      : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(cmatrixSource), cmatrixInitVal(cmatrixInitVal) {}
  __aicore__ MmadParams(uint16_t m, uint16_t n, uint16_t k, bool isBias, int32_t fmOffset, bool enSsparse,
                        bool enWinogradA, bool enWinogradB)
      : m(m),
        n(n),
        k(k),
        isBias(isBias),
        fmOffset(fmOffset),
        enSsparse(enSsparse),
        enWinogradA(enWinogradA),
        enWinogradB(enWinogradB) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;  // the older way to say cmatrixInitVal = false

  // Documented: these four are for older chips, and have no effect on ours.
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;

  uint8_t unitFlag = 0;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool kDirectionAlign = false;
  bool disableGemv = false;
};

// Assumed: the flags are the word's top bits. The documentation gives their order, and puts the last one highest.
struct MmadBitModeConfig0 {
  uint64_t m : 12;
  uint64_t k : 12;
  uint64_t n : 12;
  uint64_t : 19;
  uint64_t unitFlag : 2;
  uint64_t : 4;
  uint64_t disableGemv : 1;
  uint64_t cmatrixSource : 1;
  uint64_t cmatrixInitVal : 1;
};

class MmadBitModeParams {
 public:
  __aicore__ MmadBitModeParams() { SetCmatrixInitVal(true); }
  __aicore__ MmadBitModeParams(const MmadParams& params) {
    SetM(params.m);
    SetK(params.k);
    SetN(params.n);
    SetUnitFlag(params.unitFlag);
    SetDisableGemv(params.disableGemv);
    SetCmatrixSource(params.cmatrixSource);
    SetCmatrixInitVal(params.cmatrixInitVal && !params.isBias);
  }

  __aicore__ uint64_t GetConfig0() const { return config0; }

#define ASCSIM_BIT_FIELD(Name, field, Type)                               \
  __aicore__ void Set##Name(Type value) { config0BitMode.field = value; } \
  __aicore__ Type Get##Name() const { return config0BitMode.field; }
  ASCSIM_BIT_FIELD(M, m, uint16_t)
  ASCSIM_BIT_FIELD(K, k, uint16_t)
  ASCSIM_BIT_FIELD(N, n, uint16_t)
  ASCSIM_BIT_FIELD(UnitFlag, unitFlag, uint8_t)
  ASCSIM_BIT_FIELD(DisableGemv, disableGemv, bool)
  ASCSIM_BIT_FIELD(CmatrixSource, cmatrixSource, bool)
  ASCSIM_BIT_FIELD(CmatrixInitVal, cmatrixInitVal, bool)
#undef ASCSIM_BIT_FIELD

  union {
    uint64_t config0 = 0;
    MmadBitModeConfig0 config0BitMode;
  };
};

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

}  // namespace AscendC
