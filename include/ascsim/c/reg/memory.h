// The C API's loads and stores of registers and masks.
#pragma once

#include "ascsim/c/reg/types.h"

namespace ascsim::reg {

// What is in memory for a register of `T`.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, int4x2_t>, int4b_t, T>;

// Elements, or the bytes of an address register.
class Offset {
 public:
  __aicore__ Offset(int32_t elements = 0) : elements_(elements) {}
  __aicore__ Offset(const addr_reg& address) : bytes_(address.offset) {}

  __aicore__ uint64_t from(uint64_t address, int64_t element_bytes) const {
    return address + elements_ * element_bytes + bytes_;
  }
  template <class T>
  __aicore__ uint64_t from(__ubuf__ T* pointer) const {
    return from(address_of(pointer), sizeof(T));
  }

 private:
  int32_t elements_ = 0;
  uint32_t bytes_ = 0;
};

template <class T>
__aicore__ inline uint64_t post_update(__ubuf__ T*& pointer, int64_t elements, int64_t element_bytes = sizeof(T)) {
  return then_advance<PostLiteral::POST_MODE_UPDATE>(pointer, elements * element_bytes);
}

// The value of a LoadDist or a StoreDist.
template <Spread spread, size_t element_bytes>
inline constexpr uint16_t distribution = static_cast<int>(spread) << 8 | element_bytes;

template <class T>
__aicore__ inline void store_first(uint64_t address, const Vector<T>& src) {
  abi::issue(abi::RegisterStore{{Spread::single, sizeof(T), address, nullptr}, src.reg, nullptr});
}

// An element is the lowest part of a lane that is as wide as the wider of the element and its index.
template <class T, class U, class Index>
__aicore__ inline void gather_elements(Vector<T>& dst, __ubuf__ U* src, const Vector<Index>& index,
                                       const MaskReg& mask) {
  constexpr bool widens = std::is_integral_v<U> && sizeof(U) == 1;
  static_assert(widens ? std::is_same_v<T, std::conditional_t<std::is_signed_v<U>, int16_t, uint16_t>>
                       : std::is_same_v<T, std::remove_const_t<U>>,
                "asc_gather keeps the type of its elements, but widens 8-bit integers to 16 bits");
  static_assert(std::is_same_v<Index, uint16_t> ? sizeof(U) <= 2 : std::is_same_v<Index, uint32_t> && sizeof(U) >= 2,
                "the indices are uint16_t for elements of 8 bits, uint32_t for 32 bits, and either for 16");
  abi::issue(abi::RegisterLoad{
      {Spread::indexed, sizeof(U), address_of(src), &mask, 1, sizeof(Index)}, dst.reg, nullptr, index.reg});
}

template <class T>
__aicore__ inline void gather_blocks(Vector<T>& dst, uint64_t address, const Register& index, const MaskReg* mask) {
  abi::issue(
      abi::RegisterLoad{{Spread::indexed_blocks, abi::block_bytes, address, mask, 1, 4}, dst.reg, nullptr, &index});
}

__aicore__ inline void finish_store(abi::Unaligned& state, uint64_t address) {
  abi::issue(abi::UnalignedStore{UnalignedKind::finish, &state, address, 0, nullptr});
}

}  // namespace ascsim::reg

namespace ascsim::c {

#define ASCSIM_AT __ubuf__ ascsim::reg::Stored<T>*
#define ASCSIM_OFFSET ascsim::reg::Offset offset
#define ASCSIM_BYTES s4 | f4 | f8 | e8m0 | b8
#define ASCSIM_NARROW ASCSIM_BYTES | b16 | b32
#define ASCSIM_ANY ASCSIM_NARROW | s64 | u64

// clang-format off
// Loads

#define ASCSIM_LOAD(name, updating, spread, bytes, types)                                                         \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_OUT dst, const ASCSIM_AT src, ASCSIM_OFFSET = {}),                      \
    load<distribution<Spread::spread, bytes>>(offset.from(src), dst))                                             \
  ASCSIM_VECTOR_CALL(updating, types, (ASCSIM_OUT dst, ASCSIM_AT& src, int32_t offset),                           \
    load<distribution<Spread::spread, bytes>>(post_update(src, offset), dst))
#define ASCSIM_LOADS(name, ...) ASCSIM_LOAD(asc_loadalign##name, asc_loadalign##name##_postupdate, __VA_ARGS__)
#define ASCSIM_RENAMED_LOADS(name, old, version, ...)                                                             \
  ASCSIM_LOADS(name, __VA_ARGS__)                                                                                 \
  ASCSIM_LOAD(asc_loadalign##old##version, asc_loadalign##old##_postupdate##version, __VA_ARGS__)
ASCSIM_LOADS(,            plain,       0, ASCSIM_ANY)
ASCSIM_LOADS(_upsample,   doubled,     0, ASCSIM_BYTES | b16)
ASCSIM_LOADS(_downsample, every_other, 0, ASCSIM_BYTES | b16)
ASCSIM_LOADS(_unpack,     halves,      0, ASCSIM_NARROW)
ASCSIM_RENAMED_LOADS(_unpack4,            _unpack, _v2, quarters,  0,  ASCSIM_BYTES)
ASCSIM_RENAMED_LOADS(_brc_elem,           _brc,    ,    single,    0,  ASCSIM_NARROW)
ASCSIM_RENAMED_LOADS(_brc_datablock,      _brc,    _v2, single,    32, ASCSIM_NARROW)
ASCSIM_RENAMED_LOADS(_brc_elem2datablock, _brc,    _v3, to_blocks, 0,  b16 | b32)

ASCSIM_VECTOR_CALL(asc_loadalign_deintlv, ASCSIM_NARROW,
    (ASCSIM_OUT dst0, ASCSIM_OUT dst1, const ASCSIM_AT src, ASCSIM_OFFSET = {}),
  load<distribution<Spread::interleaved, 0>>(offset.from(src), dst0, dst1))
ASCSIM_VECTOR_CALL(asc_loadalign_deintlv_postupdate, ASCSIM_NARROW,
    (ASCSIM_OUT dst0, ASCSIM_OUT dst1, ASCSIM_AT& src, int32_t offset),
  load<distribution<Spread::interleaved, 0>>(post_update(src, offset), dst0, dst1))

#define ASCSIM_BLOCK_LOAD(name, Pointer, mode)                                                                    \
  ASCSIM_VECTOR_CALL(name, ASCSIM_NARROW | s64,                                                                   \
      (ASCSIM_OUT dst, Pointer src, uint16_t block_stride, uint16_t repeat_stride, ASCSIM_MASK),                  \
    const uint64_t address = by_blocks<PostLiteral::mode>(src, repeat_stride);                                    \
    ascsim::abi::issue(ascsim::abi::RegisterLoad{{Spread::blocks, sizeof(T), address, &mask, block_stride}, dst.reg, \
                                                 nullptr, nullptr}))
ASCSIM_BLOCK_LOAD(asc_loadalign, const ASCSIM_AT, POST_MODE_NORMAL)
ASCSIM_BLOCK_LOAD(asc_loadalign_postupdate, ASCSIM_AT&, POST_MODE_UPDATE)

// Documented: a mask's offsets are in bytes.
#define ASCSIM_MASK_LOADS(name, dist)                                                                             \
  ASCSIM_3510_CALL(void, name, (vector_bool& dst, const __ubuf__ uint32_t* src, ASCSIM_OFFSET = {}),              \
    ascsim::reg::load_mask<ascsim::reg::MaskDist::dist>(offset.from(ascsim::reg::address_of(src), 1), dst))       \
  ASCSIM_3510_CALL(void, name##_postupdate, (vector_bool& dst, __ubuf__ uint32_t*& src, int32_t offset),          \
    ascsim::reg::load_mask<ascsim::reg::MaskDist::dist>(ascsim::reg::post_update(src, offset, 1), dst))
ASCSIM_MASK_LOADS(asc_loadalign, DIST_NORM)
ASCSIM_MASK_LOADS(asc_loadalign_upsample, DIST_US)
ASCSIM_MASK_LOADS(asc_loadalign_downsample, DIST_DS)

template <class T, class U, class Index>
__aicore__ inline void asc_gather(ASCSIM_OUT dst, __ubuf__ U* src, const ascsim::reg::Vector<Index>& index, ASCSIM_MASK) {
  ASCSIM_REQUIRE_VECTOR(asc_gather, U, f8 | e8m0 | b8 | b16 | b32);
  ascsim::reg::gather_elements(dst, src, index, mask);
}
ASCSIM_VECTOR_CALL(asc_gather_datablock, ASCSIM_ANY, (ASCSIM_OUT dst, const ASCSIM_AT src, const vector_uint32_t& index),
  gather_blocks(dst, address_of(src), index.reg[0], nullptr))
ASCSIM_VECTOR_CALL(asc_gather_datablock, ASCSIM_ANY,
    (ASCSIM_OUT dst, const ASCSIM_AT src, const vector_uint32_t& index, ASCSIM_MASK),
  gather_blocks(dst, address_of(src), index.reg[0], &mask))

ASCSIM_VECTOR_CALL(asc_load, ASCSIM_NARROW | s64, (ASCSIM_OUT dst, const ASCSIM_AT src), AscendC::Reg::Load(dst, src))
ASCSIM_VECTOR_CALL(asc_loadunalign_pre, ASCSIM_NARROW | s64,
    (vector_load_unalign& dst, __ubuf__ T* src, const addr_reg& offset = {}),
  AscendC::Reg::LoadUnAlignPre(dst, src, offset))
ASCSIM_VECTOR_CALL(asc_loadunalign, ASCSIM_NARROW | s64, (ASCSIM_OUT dst, vector_load_unalign& src0, const ASCSIM_AT src1),
  AscendC::Reg::LoadUnAlign(dst, src0, src1))
ASCSIM_VECTOR_CALL(asc_loadunalign_postupdate, ASCSIM_NARROW | s64,
    (ASCSIM_OUT dst, vector_load_unalign& src0, ASCSIM_AT& src1, uint32_t count),
  AscendC::Reg::LoadUnAlign(dst, src0, src1, count))
ASCSIM_VECTOR_CALL(asc_loadunalign_postupdate, ASCSIM_NARROW | s64,
    (ASCSIM_OUT dst, vector_load_unalign& src0, const ASCSIM_AT src1, const addr_reg& offset, uint32_t inc),
  if (inc != 0) ascsim::abi::fail(ascsim::abi::Fault::unsupported, "is given inc = {}, and ascsim supports only 0", inc);
  AscendC::Reg::LoadUnAlign(dst, src0, src1, offset, inc))

// Stores

#define ASCSIM_STORE(name, updating, spread, bytes, types)                                                        \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_AT dst, ASCSIM_IN src, ASCSIM_MASK),                                    \
    store<distribution<Spread::spread, bytes>>(address_of(dst), src, mask))                                       \
  ASCSIM_VECTOR_CALL(name, types, (ASCSIM_AT dst, ASCSIM_IN src, ASCSIM_OFFSET, ASCSIM_MASK),                     \
    store<distribution<Spread::spread, bytes>>(offset.from(dst), src, mask))                                      \
  ASCSIM_VECTOR_CALL(updating, types, (ASCSIM_AT& dst, ASCSIM_IN src, int32_t offset, ASCSIM_MASK),               \
    store<distribution<Spread::spread, bytes>>(post_update(dst, offset), src, mask))
ASCSIM_STORE(asc_storealign, asc_storealign_postupdate, plain, 0, ASCSIM_NARROW)
ASCSIM_STORE(asc_storealign_pack, asc_storealign_pack_postupdate, halves, sizeof(T) / 2, b16 | b32 | s64 | u64)
ASCSIM_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, quarters, 1, b32)
ASCSIM_STORE(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, quarters, 1, b32)

ASCSIM_VECTOR_CALL(asc_storealign_1st, ASCSIM_NARROW, (ASCSIM_AT dst, ASCSIM_IN src, ASCSIM_OFFSET = {}),
  store_first(offset.from(dst), src))
ASCSIM_VECTOR_CALL(asc_storealign_1st_postupdate, b8 | b16 | b32, (ASCSIM_AT& dst, ASCSIM_IN src, int32_t offset),
  store_first(post_update(dst, offset), src))
ASCSIM_VECTOR_CALL(asc_storealign_intlv, ASCSIM_NARROW,
    (ASCSIM_AT dst, ASCSIM_IN src0, ASCSIM_IN src1, ASCSIM_OFFSET = {}),
  store_pair<distribution<Spread::interleaved, 0>>(offset.from(dst), src0, src1))

#define ASCSIM_BLOCK_STORE(name, Pointer, mode)                                                                   \
  ASCSIM_VECTOR_CALL(name, f8 | e8m0 | b8 | b16 | b32,                                                            \
      (Pointer dst, ASCSIM_IN src, uint16_t block_stride, uint16_t repeat_stride, ASCSIM_MASK),                   \
    AscendC::Reg::StoreAlign<T, AscendC::Reg::DataCopyMode::DATA_BLOCK_COPY, PostLiteral::mode>(                  \
        dst, src, block_stride, repeat_stride, mask))
ASCSIM_BLOCK_STORE(asc_storealign, ASCSIM_AT, POST_MODE_NORMAL)
ASCSIM_BLOCK_STORE(asc_storealign_postupdate, ASCSIM_AT&, POST_MODE_UPDATE)

#define ASCSIM_MASK_STORES(name, dist)                                                                            \
  ASCSIM_VECTOR_CALL(name, u8 | u16 | u32, (__ubuf__ T* dst, const vector_bool& src, ASCSIM_OFFSET = {}),         \
    store_mask<MaskDist::dist>(offset.from(address_of(dst), 1), src))                                             \
  ASCSIM_VECTOR_CALL(name##_postupdate, u8 | u16 | u32, (__ubuf__ T*& dst, const vector_bool& src, int32_t offset), \
    store_mask<MaskDist::dist>(post_update(dst, offset, 1), src))
ASCSIM_MASK_STORES(asc_storealign, DIST_NORM)
ASCSIM_MASK_STORES(asc_storealign_pack, DIST_PACK)

ASCSIM_MIXED_CALL(asc_scatter, b8 | b16 | b32, (ASCSIM_AT dst, ASCSIM_IN src, ASCSIM_OTHER index, ASCSIM_MASK),
  AscendC::Reg::Scatter(dst, src, index, mask))
ASCSIM_MIXED_CALL(asc_scatter, b8 | b16 | b32, (ASCSIM_IN src, ASCSIM_AT dst, ASCSIM_OTHER index, ASCSIM_MASK),
  AscendC::Reg::Scatter(dst, src, index, mask))

ASCSIM_VECTOR_CALL(asc_store, ASCSIM_NARROW | s64,
    (ASCSIM_AT dst, ASCSIM_IN src, uint32_t count = ascsim::abi::register_bytes / sizeof(T)),
  AscendC::Reg::Store(dst, src, count))
ASCSIM_VECTOR_CALL(asc_storeunalign, ASCSIM_NARROW | s64,
    (ASCSIM_AT dst, vector_store_unalign& src0, ASCSIM_IN src1, uint32_t count),
  store_unaligned(address_of(dst), src1, src0, uint64_t{count} * sizeof(T)))
ASCSIM_VECTOR_CALL(asc_storeunalign_postupdate, ASCSIM_NARROW | s64,
    (ASCSIM_AT dst, vector_store_unalign& src0, ASCSIM_IN src1),
  AscendC::Reg::StoreUnAlign(dst, src1, src0))
ASCSIM_VECTOR_CALL(asc_storeunalign_postupdate, ASCSIM_NARROW | s64,
    (ASCSIM_AT& dst, vector_store_unalign& src0, ASCSIM_IN src1, uint32_t count),
  AscendC::Reg::StoreUnAlign(dst, src1, src0, count))
ASCSIM_VECTOR_CALL(asc_storeunalign_postupdate, ASCSIM_NARROW | s64,
    (ASCSIM_AT dst, vector_store_unalign& src0, ASCSIM_IN src1, const addr_reg& count),
  AscendC::Reg::StoreUnAlign(dst, src1, src0, count))
ASCSIM_VECTOR_CALL(asc_storeunalign_postupdate, u8 | u16 | u32,
    (__ubuf__ T*& dst, vector_store_unalign& src0, const vector_bool& src1),
  store_mask_unaligned(dst, src1, src0))

ASCSIM_VECTOR_CALL(asc_storeunalign_post, ASCSIM_NARROW | s64,
    (__ubuf__ T* dst, vector_store_unalign& src, const addr_reg& offset = {}),
  AscendC::Reg::StoreUnAlignPost(dst, src, offset))
ASCSIM_VECTOR_CALL(asc_storeunalign_post, ASCSIM_NARROW | s64, (__ubuf__ T* dst, vector_store_unalign& src, int32_t offset),
  finish_store(src, address_of(dst + offset)))
ASCSIM_VECTOR_CALL(asc_storeunalign_post_postupdate, ASCSIM_NARROW | s64,
    (__ubuf__ T*& dst, vector_store_unalign& src, int32_t offset),
  finish_store(src, post_update(dst, offset)))
// clang-format on

#undef ASCSIM_AT
#undef ASCSIM_OFFSET
#undef ASCSIM_BYTES
#undef ASCSIM_NARROW
#undef ASCSIM_ANY
#undef ASCSIM_LOAD
#undef ASCSIM_LOADS
#undef ASCSIM_RENAMED_LOADS
#undef ASCSIM_BLOCK_LOAD
#undef ASCSIM_MASK_LOADS
#undef ASCSIM_STORE
#undef ASCSIM_BLOCK_STORE
#undef ASCSIM_MASK_STORES

}  // namespace ascsim::c
