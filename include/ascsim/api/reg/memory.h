// Aligned loads and stores of registers and masks, gathers and scatters, and the barrier between them.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/api/reg/types.h"

namespace AscendC::Reg {

enum class PostLiteral : uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode : uint8_t { DATA_BLOCK_COPY };
enum class MaskDist : uint8_t { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };

// The values are sets of abi::Traffic.
enum class MemType : uint8_t {
  VEC_LOAD = 1,
  VEC_STORE = 2,
  VEC_ALL = 3,
  SCALAR_LOAD = 4,
  SCALAR_STORE = 8,
  SCALAR_ALL = 12
};

// Each value holds its abi::Spread above the bytes of an element in memory; 0 leaves those to the type.
#define ASCSIM_DIST(name, spread, bytes) DIST_##name = static_cast<int>(ascsim::abi::Spread::spread) << 8 | (bytes)
enum class LoadDist : uint16_t {
  ASCSIM_DIST(NORM, plain, 0),
  ASCSIM_DIST(BRC_B8, single, 1),
  ASCSIM_DIST(BRC_B16, single, 2),
  ASCSIM_DIST(BRC_B32, single, 4),
  ASCSIM_DIST(BLK, single, 32),
  ASCSIM_DIST(US_B8, doubled, 1),
  ASCSIM_DIST(US_B16, doubled, 2),
  ASCSIM_DIST(DS_B8, every_other, 1),
  ASCSIM_DIST(DS_B16, every_other, 2),
  ASCSIM_DIST(UNPACK_B8, halves, 1),
  ASCSIM_DIST(UNPACK_B16, halves, 2),
  ASCSIM_DIST(UNPACK_B32, halves, 4),
  ASCSIM_DIST(UNPACK4_B8, quarters, 1),
  ASCSIM_DIST(E2B_B16, to_blocks, 2),
  ASCSIM_DIST(E2B_B32, to_blocks, 4),
  ASCSIM_DIST(DINTLV_B8, interleaved, 1),
  ASCSIM_DIST(DINTLV_B16, interleaved, 2),
  ASCSIM_DIST(DINTLV_B32, interleaved, 4),
};
enum class StoreDist : uint16_t {
  ASCSIM_DIST(NORM, plain, 0),
  ASCSIM_DIST(NORM_B8, plain, 1),
  ASCSIM_DIST(NORM_B16, plain, 2),
  ASCSIM_DIST(NORM_B32, plain, 4),
  ASCSIM_DIST(FIRST_ELEMENT_B8, single, 1),
  ASCSIM_DIST(FIRST_ELEMENT_B16, single, 2),
  ASCSIM_DIST(FIRST_ELEMENT_B32, single, 4),
  ASCSIM_DIST(PACK_B16, halves, 1),
  ASCSIM_DIST(PACK_B32, halves, 2),
  ASCSIM_DIST(PACK_B64, halves, 4),
  ASCSIM_DIST(PACK4_B32, quarters, 1),
  ASCSIM_DIST(INTLV_B8, interleaved, 1),
  ASCSIM_DIST(INTLV_B16, interleaved, 2),
  ASCSIM_DIST(INTLV_B32, interleaved, 4),
};
#undef ASCSIM_DIST

}  // namespace AscendC::Reg

namespace ascsim::reg {

using abi::Spread;
using AscendC::Reg::MaskDist;
using AscendC::Reg::PostLiteral;

template <auto dist>
inline constexpr Spread spread_of = static_cast<Spread>(static_cast<uint16_t>(dist) >> 8);
template <auto dist, class U>
inline constexpr uint8_t element_of = static_cast<uint8_t>(dist) != 0 ? static_cast<uint8_t>(dist) : size_of<U>;

// The address that the function was given, before its arithmetic on the pointer. The compiler supplies it.
__aicore__ uint64_t origin_of(const volatile __ubuf__ void* pointer) __asm__("ascsim.origin");

// For the load or store that comes next.
template <class T>
__aicore__ inline uint64_t address_of(__ubuf__ T* pointer) {
  if (abi::view()->watched) abi::point_into(origin_of(pointer));
  return reinterpret_cast<uint64_t>(pointer);
}

// Returns the address, and moves the pointer on.
template <PostLiteral mode, class T>
__aicore__ inline uint64_t then_advance(__ubuf__ T*& pointer, int64_t bytes) {
  static_assert(mode == PostLiteral::POST_MODE_UPDATE, "this form takes only PostLiteral::POST_MODE_UPDATE");
  const uint64_t address = address_of(pointer);
  pointer = reinterpret_cast<__ubuf__ T*>(address + bytes);
  return address;
}

template <PostLiteral mode, class T>
__aicore__ inline uint64_t by_blocks(__ubuf__ T*& pointer, uint32_t blocks) {
  const int64_t bytes = int64_t{blocks} * abi::block_bytes;
  return mode == PostLiteral::POST_MODE_UPDATE ? then_advance<PostLiteral::POST_MODE_UPDATE>(pointer, bytes)
                                               : address_of(pointer) + bytes;
}

template <auto dist, class U>
__aicore__ inline void load(uint64_t address, U& dst) {
  static_assert(spread_of<dist> != Spread::interleaved, "a DINTLV distribution loads two registers");
  static_assert(spread_of<dist> == Spread::plain || U::REG_NUM == 1, "RegTraitNumTwo takes only DIST_NORM");
  if constexpr (U::REG_NUM == 2) {
    abi::issue(
        abi::RegisterLoad{{Spread::interleaved, part_of<U>, address, nullptr}, &dst.reg[0], &dst.reg[1], nullptr});
  } else {
    abi::issue(abi::RegisterLoad{{spread_of<dist>, element_of<dist, U>, address, nullptr}, dst.reg, nullptr, nullptr});
  }
}

template <auto dist, class U>
__aicore__ inline void load(uint64_t address, U& even, U& odd) {
  static_assert(spread_of<dist> == Spread::interleaved && U::REG_NUM == 1,
                "two single registers take a DINTLV distribution");
  abi::issue(
      abi::RegisterLoad{{Spread::interleaved, element_of<dist, U>, address, nullptr}, even.reg, odd.reg, nullptr});
}

template <auto dist, class U>
__aicore__ inline void store(uint64_t address, const U& src, const MaskReg& mask) {
  constexpr Spread spread = spread_of<dist>;
  static_assert(spread != Spread::interleaved, "an INTLV distribution stores two registers");
  if constexpr (U::REG_NUM == 1) {
    abi::issue(abi::RegisterStore{
        {spread, element_of<dist, U>, address, spread == Spread::single ? nullptr : &mask}, src.reg, nullptr});
  } else if constexpr (spread == Spread::halves) {
    abi::issue(abi::RegisterStore{{Spread::plain, part_of<U>, address, &mask}, src.reg, nullptr});
  } else {
    static_assert(spread == Spread::plain, "RegTraitNumTwo takes only DIST_NORM and DIST_PACK_B64");
    const Halves lanes = halves_of(src), masks = halves_of(mask);
    for (uint64_t i = 0; i < 2; ++i) {
      abi::issue(abi::RegisterStore{
          {spread, size_of<U>, address + i * abi::register_bytes, &masks.at[i]}, &lanes.at[i], nullptr, src.reg});
    }
  }
}

// Documented: the mask has no effect on these.
template <auto dist, class U>
__aicore__ inline void store_pair(uint64_t address, const U& even, const U& odd) {
  static_assert(spread_of<dist> == Spread::interleaved && U::REG_NUM == 1,
                "two single registers take an INTLV distribution");
  abi::issue(abi::RegisterStore{{Spread::interleaved, element_of<dist, U>, address, nullptr}, even.reg, odd.reg});
}

template <class U>
__aicore__ inline abi::RegisterTransfer blocks_at(uint64_t address, uint32_t stride, const MaskReg& mask) {
  static_assert(size_of<U> <= 4 && U::REG_NUM == 1, "DATA_BLOCK_COPY takes no 64-bit type, and only RegTraitNumOne");
  return {Spread::blocks, size_of<U>, address, &mask, stride};
}

template <MaskDist dist>
__aicore__ inline void load_mask(uint64_t address, MaskReg& mask) {
  static_assert(dist != MaskDist::DIST_PACK, "a mask is loaded with DIST_NORM, DIST_US or DIST_DS");
  constexpr Spread spread = dist == MaskDist::DIST_NORM ? Spread::bits
                            : dist == MaskDist::DIST_US ? Spread::doubled_bits
                                                        : Spread::every_other_bit;
  abi::issue(abi::RegisterLoad{{spread, 1, address, nullptr}, &mask, nullptr, nullptr});
}

template <MaskDist dist>
__aicore__ inline void store_mask(uint64_t address, const MaskReg& mask) {
  static_assert(dist == MaskDist::DIST_NORM || dist == MaskDist::DIST_PACK,
                "a mask is stored with DIST_NORM or DIST_PACK");
  abi::issue(abi::RegisterStore{
      {dist == MaskDist::DIST_NORM ? Spread::bits : Spread::doubled_bits, 1, address, nullptr}, &mask, nullptr});
}

// Calls move(transfer, indices, half) for each register of elements at those indices.
template <class T, class Data, class Index, class Move>
__aicore__ inline void by_index(uint64_t address, const Index& index, const MaskReg& mask, Move move) {
  static_assert(
      std::is_unsigned_v<Element<Index>> &&
          (sizeof(T) == 8 ? size_of<Index> >= 4 : size_of<Index> == (sizeof(T) == 1 ? 2 : sizeof(T))),
      "the indices are uint16_t for elements of 8 and 16 bits, uint32_t for 32 bits, and that or uint64_t for 64");
  static_assert(Data::REG_NUM == 1 || part_of<Index> == 4, "a double register needs 64 indices");
  Halves masks, indices;
  if constexpr (Data::REG_NUM == 2) masks = halves_of(mask);
  if constexpr (Index::REG_NUM == 2) indices = halves_of(index);
  for (int i = 0; i < Data::REG_NUM; ++i) {
    const Register* lanes = Data::REG_NUM == 2 ? &masks.at[i] : &mask;
    const auto first = static_cast<uint8_t>(Index::REG_NUM == 2 ? 0 : 32 * i);
    move({Spread::indexed, sizeof(T), address, lanes, 1, size_of<Index>, first},
         Index::REG_NUM == 2 ? indices.at[i] : index.reg[0], i);
  }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <MemType src, MemType dst>
__aicore__ inline void LocalMemBar() {
  constexpr auto before = static_cast<uint8_t>(src), after = static_cast<uint8_t>(dst);
  constexpr bool whole = before % 3 == 0;
  static_assert(whole == (after % 3 == 0) && (before < 4 || after < 4) && ((before | after) & 0xA) != 0,
                "LocalMemBar takes two kinds of access of which one is a vector's and one a store, or two sets of ALL");
  ascsim::abi::memory_barrier(before, after);
}

template <class T, class... Outer>
__aicore__ inline AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Outer... inner) {
  static_assert(sizeof...(inner) % 2 == 0 && sizeof...(inner) <= 6,
                "CreateAddrReg takes an index and a stride for up to four loops");
  const auto step = static_cast<uint32_t>(stride * sizeof(T));
  if constexpr (sizeof...(inner) == 0) {
    return {index * step, step};
  } else {
    const AddrReg rest = CreateAddrReg<T>(inner...);
    return {index * step + rest.offset, rest.step};
  }
}

// Loads

template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void LoadAlign(U& dstReg, __ubuf__ T* srcAddr, AddrReg offset = {}) {
  ascsim::reg::load<dist>(ascsim::reg::address_of(srcAddr) + offset.offset, dstReg);
}
template <class T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, class U,
          class = ascsim::reg::Element<U>>
__aicore__ inline void LoadAlign(U& dstReg, __ubuf__ T*& srcAddr, int32_t postUpdateStride) {
  ascsim::reg::load<dist>(ascsim::reg::then_advance<postMode>(srcAddr, postUpdateStride * sizeof(T)), dstReg);
}

template <class T = DefaultType, LoadDist dist, class U>
__aicore__ inline void LoadAlign(U& dstReg0, U& dstReg1, __ubuf__ T* srcAddr, AddrReg offset = {}) {
  ascsim::reg::load<dist>(ascsim::reg::address_of(srcAddr) + offset.offset, dstReg0, dstReg1);
}
template <class T = DefaultType, PostLiteral postMode, LoadDist dist, class U>
__aicore__ inline void LoadAlign(U& dstReg0, U& dstReg1, __ubuf__ T*& srcAddr, int32_t postUpdateStride) {
  ascsim::reg::load<dist>(ascsim::reg::then_advance<postMode>(srcAddr, postUpdateStride * sizeof(T)), dstReg0, dstReg1);
}

template <class T = DefaultType, DataCopyMode dataMode, class U>
__aicore__ inline void LoadAlign(U& dstReg, __ubuf__ T* srcAddr, uint32_t dataBlockStride, const MaskReg& mask) {
  using namespace ascsim;
  abi::issue(abi::RegisterLoad{reg::blocks_at<U>(reg::address_of(srcAddr), dataBlockStride, mask), dstReg.reg, nullptr,
                               nullptr});
}
template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>
__aicore__ inline void LoadAlign(U& dstReg, __ubuf__ T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride,
                                 const MaskReg& mask) {
  LoadAlign<T, dataMode>(dstReg, reinterpret_cast<__ubuf__ T*>(ascsim::reg::by_blocks<postMode>(srcAddr, repeatStride)),
                         dataBlockStride, mask);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
__aicore__ inline void LoadAlign(MaskReg& mask, __ubuf__ T* srcAddr, AddrReg offset = {}) {
  ascsim::reg::load_mask<dist>(ascsim::reg::address_of(srcAddr) + offset.offset, mask);
}
template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
__aicore__ inline void LoadAlign(MaskReg& mask, __ubuf__ T*& srcAddr, int32_t offset) {
  ascsim::reg::load_mask<dist>(ascsim::reg::then_advance<postMode>(srcAddr, offset), mask);
}

template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>
__aicore__ inline void Gather(T3& dstReg, __ubuf__ T1* baseAddr, const T4& index, const MaskReg& mask) {
  using namespace ascsim;
  static_assert(reg::size_of<T3> == (sizeof(T1) == 1 ? 2 : sizeof(T1)),
                "Reg::Gather keeps the width of its elements, but widens 8 bits to 16");
  reg::Halves lanes;
  reg::by_index<T1, T3>(
      reg::address_of(baseAddr), index, mask,
      [&](const abi::RegisterTransfer& from, const abi::Register& indices, int half) {
        abi::issue(abi::RegisterLoad{from, T3::REG_NUM == 2 ? &lanes.at[half] : dstReg.reg, nullptr, &indices});
      });
  if constexpr (T3::REG_NUM == 2) reg::assemble(dstReg, lanes);
}

template <class T = DefaultType, class U, class S>
__aicore__ inline void GatherB(U& dstReg, __ubuf__ T* baseAddr, const S& index, const MaskReg& mask) {
  using namespace ascsim;
  ASCSIM_REQUIRE_LANES("The index of Reg::GatherB", S, u32);
  static_assert(U::REG_NUM == 1, "Reg::GatherB takes only RegTraitNumOne");
  abi::issue(abi::RegisterLoad{{abi::Spread::indexed_blocks, abi::block_bytes, reg::address_of(baseAddr), &mask, 1, 4},
                               dstReg.reg,
                               nullptr,
                               index.reg});
}

// Stores

template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U, class = ascsim::reg::Element<U>>
__aicore__ inline void StoreAlign(__ubuf__ T* dstAddr, const U& srcReg, const MaskReg& mask) {
  ascsim::reg::store<dist>(ascsim::reg::address_of(dstAddr), srcReg, mask);
}
template <class T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, class U>
__aicore__ inline void StoreAlign(__ubuf__ T*& dstAddr, const U& srcReg, int32_t postUpdateStride,
                                  const MaskReg& mask) {
  ascsim::reg::store<dist>(ascsim::reg::then_advance<postMode>(dstAddr, postUpdateStride * sizeof(T)), srcReg, mask);
}
template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>
__aicore__ inline void StoreAlign(__ubuf__ T* dstAddr, const U& srcReg, AddrReg offset, const MaskReg& mask) {
  ascsim::reg::store<dist>(ascsim::reg::address_of(dstAddr) + offset.offset, srcReg, mask);
}

template <class T = DefaultType, StoreDist dist, class U>
__aicore__ inline void StoreAlign(__ubuf__ T* dstAddr, const U& srcReg0, const U& srcReg1, const MaskReg& /*mask*/) {
  ascsim::reg::store_pair<dist>(ascsim::reg::address_of(dstAddr), srcReg0, srcReg1);
}
template <class T = DefaultType, StoreDist dist, class U>
__aicore__ inline void StoreAlign(__ubuf__ T* dstAddr, const U& srcReg0, const U& srcReg1, AddrReg offset,
                                  const MaskReg& /*mask*/) {
  ascsim::reg::store_pair<dist>(ascsim::reg::address_of(dstAddr) + offset.offset, srcReg0, srcReg1);
}

template <class T = DefaultType, DataCopyMode dataMode, class U>
__aicore__ inline void StoreAlign(__ubuf__ T* dstAddr, const U& srcReg, uint32_t dataBlockStride, const MaskReg& mask) {
  using namespace ascsim;
  abi::issue(
      abi::RegisterStore{reg::blocks_at<U>(reg::address_of(dstAddr), dataBlockStride, mask), srcReg.reg, nullptr});
}
template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>
__aicore__ inline void StoreAlign(__ubuf__ T*& dstAddr, const U& srcReg, uint32_t dataBlockStride,
                                  uint32_t repeatStride, const MaskReg& mask) {
  StoreAlign<T, dataMode>(reinterpret_cast<__ubuf__ T*>(ascsim::reg::by_blocks<postMode>(dstAddr, repeatStride)),
                          srcReg, dataBlockStride, mask);
}

template <class T, MaskDist dist = MaskDist::DIST_NORM>
__aicore__ inline void StoreAlign(__ubuf__ T* dstAddr, const MaskReg& mask, AddrReg offset = {}) {
  ascsim::reg::store_mask<dist>(ascsim::reg::address_of(dstAddr) + offset.offset, mask);
}
template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
__aicore__ inline void StoreAlign(__ubuf__ T*& dstAddr, const MaskReg& mask, int32_t offset) {
  ascsim::reg::store_mask<dist>(ascsim::reg::then_advance<postMode>(dstAddr, offset), mask);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
__aicore__ inline void Scatter(__ubuf__ T* baseAddr, const S& srcReg, const V& index, const MaskReg& mask) {
  using namespace ascsim;
  reg::Halves lanes;
  if constexpr (S::REG_NUM == 2) lanes = reg::halves_of(srcReg);
  reg::by_index<T, S>(
      reg::address_of(baseAddr), index, mask,
      [&](const abi::RegisterTransfer& to, const abi::Register& indices, int half) {
        abi::issue(abi::RegisterStore{to, S::REG_NUM == 2 ? &lanes.at[half] : srcReg.reg, &indices, srcReg.reg});
      });
}

}  // namespace AscendC::Reg
