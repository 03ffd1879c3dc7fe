// TBufPool, custom pools and LocalMemAllocator: handing out on-chip memory by hand.
#pragma once

#include "ascsim/abi/arrays.h"
#include "ascsim/api/queue.h"
#include "ascsim/api/tensor_trait.h"

namespace ascsim::api {

// What TBufPool and custom pools have in common.
template <AscendC::TPosition position, uint32_t slots>
struct PoolState {
  __aicore__ void carve(abi::Pool parent, uint32_t bytes) { start(abi::init_pool(parent, shape(), bytes)); }
  __aicore__ void share(abi::Pool shared, uint32_t bytes) { start(abi::share_pool(shared, shape(), bytes)); }
  __aicore__ void reset() {
    abi::reset_pool(id);
    rewind();
  }
  __aicore__ void rewind() {
    cursor = begin;
    used = 0;
  }
  __aicore__ abi::PoolShape shape() const {
    constexpr abi::Space space = space_of(position);
    return {this, space, slots};
  }
  __aicore__ void start(abi::NewPool made) {
    id = made.pool;
    begin = made.begin;
    rewind();
  }

  abi::Pool id = abi::Pool::none;
  uint32_t begin = 0;
  // A custom pool does its own counting, and names a slot by a pointer into `handles`.
  uint32_t cursor = 0;
  uint8_t used = 0;
  uint8_t handles[slots] = {};
};

// The calls that TPipe and TBufPool share. `Owner::pool()` names the pool.
template <class Owner>
class BufferSource {  // NOLINT(bugprone-crtp-constructor-accessibility): it has no state
 public:
  template <class T>
  __aicore__ bool InitBuffer(T& que, uint8_t num, uint32_t len) {
    que.init(source(), num, len);
    return true;
  }
  template <AscendC::TPosition bufPos>
  __aicore__ bool InitBuffer(AscendC::TBuf<bufPos>& buf, uint32_t len) {
    buf.init(source(), len);
    return true;
  }
  template <class T>
  __aicore__ bool InitBufPool(T& bufPool, uint32_t len) {
    bufPool.pool_state.carve(source(), len);
    return true;
  }
  template <class T, class U>
  __aicore__ bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf) {
    bufPool.pool_state.share(shareBuf.pool_state.id, len);
    return true;
  }

 private:
  __aicore__ abi::Pool source() { return static_cast<Owner*>(this)->pool(); }
};

constexpr AscendC::TPosition default_position(AscendC::Hardware hardware) {
  using P = AscendC::TPosition;
  constexpr P positions[] = {P::GM, P::VECCALC, P::A1, P::A2, P::B2, P::CO1, P::C2, P::C2PIPE2GM, P::MAX};
  return positions[static_cast<uint8_t>(hardware)];
}

}  // namespace ascsim::api

namespace AscendC {

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public ascsim::api::BufferSource<TBufPool<pos, bufIDSize>> {
 public:
  __aicore__ void Reset() { pool_state.reset(); }

  __aicore__ ascsim::abi::Pool pool() const { return pool_state.id; }
  ascsim::api::PoolState<pos, bufIDSize> pool_state;
};

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
  static_assert(hard != Hardware::GM && hard != Hardware::MAX, "LocalMemAllocator takes an on-chip memory");
  static constexpr TPosition home_ = ascsim::api::default_position(hard);

 public:
  __aicore__ uint32_t GetCurAddr() const {
    constexpr ascsim::abi::Space space = ascsim::api::space_of(home_);
    return cursor_ != 0 ? cursor_ : ascsim::abi::end_of_arrays(space);
  }

  template <TPosition pos, class DataType>
  __aicore__ LocalTensor<DataType> Alloc(uint32_t tileSize) {
    constexpr ascsim::abi::Space space = ascsim::api::space_of(pos);
    static_assert(space == ascsim::api::space_of(home_), "this position is not in the allocator's memory");
    const ascsim::abi::Buffer buffer =
        ascsim::abi::allocate_at(space, cursor_, ascsim::api::bytes_of<PrimT<DataType>>(tileSize));
    cursor_ = buffer.end;
    LocalTensor<DataType> tensor = ascsim::api::tensor_over<DataType, pos>(buffer);
    tensor.SetSize(tileSize);
    return tensor;
  }
  template <class DataType>
  __aicore__ LocalTensor<DataType> Alloc(uint32_t tileSize) {
    return Alloc<home_, DataType>(tileSize);
  }
  template <TPosition pos, class DataType, uint32_t tileSize>
  __aicore__ LocalTensor<DataType> Alloc() {
    return Alloc<pos, DataType>(tileSize);
  }
  template <class DataType, uint32_t tileSize>
  __aicore__ LocalTensor<DataType> Alloc() {
    return Alloc<home_, DataType>(tileSize);
  }
  template <class DataType>
  __aicore__ LocalTensor<DataType> Alloc() {
    static_assert(is_tensorTrait<DataType>::value, "Alloc needs a length, or a TensorTrait that gives one");
    return Alloc<DataType::tPos, DataType>(ascsim::api::elements_of_trait<DataType>());
  }

 private:
  uint32_t cursor_ = 0;
};

template <class T, TPosition pos>
__aicore__ inline bool PopStackBuffer(LocalTensor<T>& popLocal) {
  constexpr ascsim::abi::Space space = ascsim::api::space_of(pos);
  popLocal = ascsim::api::tensor_over<T, pos>(ascsim::abi::spare_memory(space));
  return popLocal.GetSize() != 0;
}

}  // namespace AscendC

#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                          \
 public:                                                                                                \
  __aicore__ void Init() { pool_state.rewind(); }                                                       \
  __aicore__ void Reset() { pool_state.reset(); }                                                       \
  __aicore__ ::AscendC::TBufHandle GetBufHandle(uint8_t offset) { return pool_state.handles + offset; } \
  __aicore__ uint32_t GetCurAddr() { return pool_state.cursor; }                                        \
  __aicore__ void SetCurAddr(uint32_t curAddr) { pool_state.cursor = curAddr; }                         \
  __aicore__ uint8_t GetCurBufSize() { return pool_state.used; }                                        \
  __aicore__ void SetCurBufSize(uint8_t curBufSize) { pool_state.used = curBufSize; }                   \
  ::ascsim::api::PoolState<POSITION, BUFID_SIZE> pool_state;
