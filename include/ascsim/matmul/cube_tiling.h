// TCubeTiling: how a matrix product is cut up among cores and buffers. Valid C++11, which operator projects use.
#pragma once

#include <cstdint>

// Programs copy the structure as bytes, and some hold those bytes as a constant, so the order is fixed.
// clang-format off
#define ASCSIM_CUBE_TILING_FIELDS(X)                                                    \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb)                                                  \
  X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK)               \
  X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder)      \
  X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize)                            \
  X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb)               \
  X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C)                      \
  X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD)       \
  X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD)       \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2)     \
  X(BatchNum) X(mxTypePara)
// clang-format on

namespace AscendC {  // NOLINT(modernize-concat-nested-namespaces): C++11
namespace tiling {

struct TCubeTiling {
#define ASCSIM_FIELD(name) int32_t name = 0;
  ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
};

}  // namespace tiling
}  // namespace AscendC
