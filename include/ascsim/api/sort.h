// Sorting (score, index) records by falling score.
#pragma once

#include "ascsim/abi/sort.h"
#include "ascsim/api/tensor.h"

namespace AscendC {

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = ascsim::abi::merge_lists;

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  __aicore__ MrgSortSrcList(const LocalTensor<T>& src1In, const LocalTensor<T>& src2In, const LocalTensor<T>& src3In,
                            const LocalTensor<T>& src4In)
      : src1(src1In), src2(src2In), src3(src3In), src4(src4In) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool ifExhaustedSuspensionIn,
                         uint16_t validBitIn, uint16_t repeatTimesIn)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(ifExhaustedSuspensionIn),
        validBit(validBitIn),
        repeatTimes(repeatTimesIn) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
};

template <class T>
__aicore__ inline void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
                              int32_t repeatTime) {
  namespace api = ascsim::api;
  ASCSIM_REQUIRE_TYPE("Sort32", PrimT<T>, f16 | f32, f16 | f32);
  ascsim::abi::issue(ascsim::abi::Sort32{api::type_of<PrimT<T>>, api::operand(dst), api::operand(src0),
                                         api::operand(src1), repeatTime});
}

template <class T>
__aicore__ inline void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  using ascsim::api::operand;
  ASCSIM_REQUIRE_TYPE("MrgSort", PrimT<T>, f16 | f32, f16 | f32);
  const uint16_t* lengths = params.elementLengths;
  ascsim::abi::issue(
      ascsim::abi::MergeSort{ascsim::api::type_of<PrimT<T>>,
                             operand(dst),
                             {operand(src.src1), operand(src.src2), operand(src.src3), operand(src.src4)},
                             {lengths[0], lengths[1], lengths[2], lengths[3]},
                             params.ifExhaustedSuspension,
                             params.validBit,
                             params.repeatTimes});
}

__aicore__ inline void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3,
                                        uint16_t& mrgSortList4) {
  const uint64_t taken = ascsim::abi::read_merge_register();
  mrgSortList1 = static_cast<uint16_t>(taken);
  mrgSortList2 = static_cast<uint16_t>(taken >> 16);
  mrgSortList3 = static_cast<uint16_t>(taken >> 32);
  mrgSortList4 = static_cast<uint16_t>(taken >> 48);
}

}  // namespace AscendC
