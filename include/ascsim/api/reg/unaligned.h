// Loads and stores of registers at any address, which keep the rest of a block in an unaligned register.
#pragma once

#include "ascsim/api/reg/memory.h"

namespace ascsim::reg {

using UnalignedKind = abi::UnalignedStore::Kind;

template <class U>
__aicore__ inline void load_unaligned(U& dst, abi::Unaligned& state, uint64_t address, uint32_t step) {
  if constexpr (U::REG_NUM == 1) {
    abi::issue(abi::UnalignedLoad{&state, address, step, dst.reg});
  } else {
    Halves lanes;
    abi::issue(abi::UnalignedLoad{&state, address, abi::register_bytes, &lanes.at[0]});
    abi::issue(abi::UnalignedLoad{&state, address + abi::register_bytes, step - abi::register_bytes, &lanes.at[1]});
    assemble(dst, lanes);
  }
}

template <class U>
__aicore__ inline void store_unaligned(uint64_t address, const U& src, abi::Unaligned& state, uint64_t bytes) {
  if constexpr (U::REG_NUM == 1) {
    abi::issue(abi::UnalignedStore{UnalignedKind::bytes, &state, address, bytes, src.reg});
  } else {
    const Halves lanes = halves_of(src);
    const uint64_t first = bytes < abi::register_bytes ? bytes : abi::register_bytes;
    abi::issue(abi::UnalignedStore{UnalignedKind::bytes, &state, address, first, &lanes.at[0]});
    abi::issue(abi::UnalignedStore{UnalignedKind::bytes, &state, address + first, bytes - first, &lanes.at[1]});
  }
}

// Stores one bit for each lane of `T`.
template <class T>
__aicore__ inline void store_mask_unaligned(__ubuf__ T*& dst, const MaskReg& mask, abi::Unaligned& state) {
  const uint64_t address = then_advance<PostLiteral::POST_MODE_UPDATE>(dst, abi::block_bytes / sizeof(T));
  abi::issue(abi::UnalignedStore{UnalignedKind::mask_bits, &state, address, sizeof(T), &mask});
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T>
__aicore__ inline void LoadUnAlignPre(UnalignRegForLoad& ureg, __ubuf__ T* srcAddr, const AddrReg& areg = {}) {
  ascsim::abi::issue(ascsim::abi::UnalignedLoad{&ureg, ascsim::reg::address_of(srcAddr) + areg.offset, 0, nullptr});
}

template <class T = DefaultType, class U>
__aicore__ inline void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, __ubuf__ T* srcAddr) {
  ascsim::reg::load_unaligned(dstReg, ureg, ascsim::reg::address_of(srcAddr), U::REG_NUM * ascsim::abi::register_bytes);
}

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
__aicore__ inline void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, __ubuf__ T*& srcAddr,
                                   uint32_t postUpdateStride) {
  const uint32_t step = postUpdateStride * sizeof(T);
  ascsim::reg::load_unaligned(dstReg, ureg, ascsim::reg::then_advance<postMode>(srcAddr, step), step);
}

// Documented: `inc` is not used.
template <class T = DefaultType, class U>
__aicore__ inline void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, __ubuf__ T* srcAddr, const AddrReg& areg,
                                   uint32_t /*inc*/) {
  ascsim::reg::load_unaligned(dstReg, ureg, ascsim::reg::address_of(srcAddr) + areg.offset, areg.step);
}

template <class T = DefaultType, class U>
__aicore__ inline void Load(U& dstReg, __ubuf__ T* srcAddr) {
  UnalignRegForLoad ureg;
  LoadUnAlignPre(ureg, srcAddr);
  LoadUnAlign(dstReg, ureg, srcAddr);
}

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
__aicore__ inline void StoreUnAlign(__ubuf__ T*& dstAddr, const U& srcReg, UnalignRegForStore& ureg,
                                    uint32_t postUpdateStride) {
  const auto bytes = static_cast<int64_t>(postUpdateStride * sizeof(T));
  ascsim::reg::store_unaligned(ascsim::reg::then_advance<postMode>(dstAddr, bytes), srcReg, ureg, bytes);
}

// Assumed: it stores one step of the innermost loop.
template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>
__aicore__ inline void StoreUnAlign(__ubuf__ T* dstAddr, const U& srcReg, UnalignRegForStore& ureg,
                                    const AddrReg& areg) {
  ascsim::reg::store_unaligned(ascsim::reg::address_of(dstAddr) + areg.offset, srcReg, ureg, areg.step);
}

template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U,
          class = ascsim::reg::Element<U>>
__aicore__ inline void StoreUnAlign(__ubuf__ T* dstAddr, const U& srcReg, UnalignRegForStore& ureg) {
  using namespace ascsim;
  static_assert(U::REG_NUM == 1, "a store that follows Squeeze takes only RegTraitNumOne");
  constexpr auto kind =
      postMode == PostLiteral::POST_MODE_UPDATE ? reg::UnalignedKind::squeezed : reg::UnalignedKind::squeezed_in_place;
  abi::issue(abi::UnalignedStore{kind, &ureg, reg::address_of(dstAddr), 0, srcReg.reg});
}

template <class T>
__aicore__ inline void StoreUnAlign(__ubuf__ T*& dstAddr, const MaskReg& mask, UnalignRegForStore& ureg) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "an unaligned store of a mask takes only 16-bit and 32-bit types");
  ascsim::reg::store_mask_unaligned(dstAddr, mask, ureg);
}

template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
__aicore__ inline void StoreUnAlignPost(__ubuf__ T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride) {
  using namespace ascsim;
  const uint64_t address = reg::then_advance<postMode>(dstAddr, postUpdateStride * sizeof(T));
  abi::issue(abi::UnalignedStore{reg::UnalignedKind::finish, &ureg, address, 0, nullptr});
}

// Assumed: the address register, or AR, leads to where the last store ended.
template <class T>
__aicore__ inline void StoreUnAlignPost(__ubuf__ T* dstAddr, UnalignRegForStore& ureg, const AddrReg& /*areg*/ = {}) {
  using namespace ascsim;
  abi::issue(abi::UnalignedStore{reg::UnalignedKind::finish_anywhere, &ureg, reg::address_of(dstAddr), 0, nullptr});
}

template <class T = DefaultType, class U>
__aicore__ inline void Store(__ubuf__ T* dstAddr, const U& srcReg,
                             uint32_t count = U::REG_NUM * ascsim::abi::register_bytes / sizeof(T)) {
  UnalignRegForStore ureg;
  StoreUnAlign(dstAddr, srcReg, ureg, count);
  StoreUnAlignPost(dstAddr, ureg, 0);
}

}  // namespace AscendC::Reg
