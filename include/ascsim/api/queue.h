// TQue, TQueBind and TBuf: what a kernel takes its tensors from.
#pragma once

#include "ascsim/abi/buffers.h"
#include "ascsim/abi/matmul.h"
#include "ascsim/api/tensor.h"

namespace AscendC {

using TBufHandle = uint8_t*;

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

}  // namespace AscendC

namespace ascsim::api {

// A data path that a queue can stand for.
struct Path {
  AscendC::TPosition from = AscendC::TPosition::MAX;
  AscendC::TPosition to = AscendC::TPosition::MAX;
  AscendC::TPosition home = AscendC::TPosition::MAX;  // where its buffers are; MAX: there is no such path
  abi::Route route{};
};

// A TQue stands for the first path that has its position as home.
#define ASCSIM_PATH(from, to, home, producer, consumer)                           \
  {                                                                               \
    AscendC::TPosition::from, AscendC::TPosition::to, AscendC::TPosition::home, { \
      abi::Pipe::producer, abi::Pipe::consumer                                    \
    }                                                                             \
  }
inline constexpr Path paths[] = {
    ASCSIM_PATH(GM, VECIN, VECIN, mte2, v),
    ASCSIM_PATH(VECOUT, GM, VECOUT, v, mte3),
    ASCSIM_PATH(VECCALC, VECCALC, VECCALC, v, v),  // assumed
    ASCSIM_PATH(VECIN, VECOUT, VECIN, mte2, mte3),
    ASCSIM_PATH(GM, VECOUT, VECOUT, mte2, v),
    ASCSIM_PATH(VECIN, GM, VECIN, v, mte3),
    ASCSIM_PATH(GM, A1, A1, mte2, mte1),
    ASCSIM_PATH(GM, B1, B1, mte2, mte1),
    ASCSIM_PATH(GM, C1, C1, mte2, mte1),
    ASCSIM_PATH(A1, A2, A2, mte1, m),
    ASCSIM_PATH(B1, B2, B2, mte1, m),
    ASCSIM_PATH(C1, C2, C2, mte1, m),
    ASCSIM_PATH(CO1, CO2, CO1, m, fix),
    ASCSIM_PATH(C1, C2PIPE2GM, C2PIPE2GM, fix, fix),
    ASCSIM_PATH(VECOUT, A1, A1, mte3, mte1),
    ASCSIM_PATH(VECOUT, B1, B1, mte3, mte1),
    ASCSIM_PATH(VECOUT, C1, C1, mte3, mte1),
#ifdef __DAV_CUBE__
    ASCSIM_PATH(GM, TSCM, TSCM, mte2, mte1),
#else  // the cube core makes a vector core's copies into L1, in order with its products
    ASCSIM_PATH(GM, TSCM, TSCM, mte3, mte3),
#endif
    ASCSIM_PATH(VECIN, TSCM, TSCM, mte3, mte3),
    ASCSIM_PATH(VECOUT, TSCM, TSCM, mte3, mte3),
};
#undef ASCSIM_PATH

constexpr Path path_between(AscendC::TPosition from, AscendC::TPosition to) {
  for (const Path& path : paths) {
    if (path.from == from && path.to == to) return path;
  }
  return {};
}

constexpr Path path_at(AscendC::TPosition home) {
  for (const Path& path : paths) {
    if (path.home == home) return path;
  }
  return {};
}

// Whether a queue's `mask` asks for a change of format. The rest of a TQueConfig only helps the vendor's optimiser.
constexpr bool changes_format(int mask) { return (mask & 3) != 0; }
constexpr bool changes_format(const AscendC::TQueConfig* config) { return config->nd2nz || config->nz2nd; }

// Whether it gives the vector cores of a block the same TSCM buffers.
constexpr bool shares_tscm(int mask) { return (mask & 4) != 0; }
constexpr bool shares_tscm(const AscendC::TQueConfig* config) { return config->scmBlockGroup; }

template <class T, AscendC::TPosition position>
__aicore__ inline AscendC::LocalTensor<T> tensor_over(const abi::Buffer& buffer) {
  constexpr abi::Space space = space_of(position);
  return AscendC::LocalTensor<T>(LocalView{{buffer.begin, buffer, space}, buffer.end - buffer.begin, position});
}

}  // namespace ascsim::api

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
  static constexpr ascsim::api::Path path_ = ascsim::api::path_between(src, dst);
  static constexpr ascsim::abi::Space space_ = ascsim::api::space_of(path_.home);
  ASCSIM_UNSUPPORTED_IF(path_.home == TPosition::MAX, "a queue on these positions");
  ASCSIM_UNSUPPORTED_IF(ascsim::api::changes_format(mask), "a queue that converts between ND and NZ");
  static_assert(depth >= 0, "the depth of a queue cannot be negative");

 public:
  template <class T>
  __aicore__ LocalTensor<T> AllocTensor() {
    static_assert(depth != 0, "a queue of depth 0 works in place: call AllocTensor(tensor)");
    return ascsim::api::tensor_over<T, path_.home>(ascsim::abi::alloc_tensor(queue_));
  }
  template <class T>
  __aicore__ void AllocTensor(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "AllocTensor(tensor) works in place, and needs a queue of depth 0");
    tensor = ascsim::api::tensor_over<T, path_.home>(ascsim::abi::alloc_tensor(queue_));
  }
  template <class T>
  __aicore__ void FreeTensor(LocalTensor<T>& tensor) {
    ascsim::abi::free_tensor(queue_, tensor.view().at.buffer);
  }

  template <class T>
  __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<src, dst, T>(tensor);
  }
  template <TPosition srcUserPos, TPosition dstUserPos, class T>
  __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
    ascsim::abi::enqueue(queue_, route<srcUserPos, dstUserPos>(), tensor.view().at.buffer);
    return true;
  }

  template <class T>
  __aicore__ LocalTensor<T> DeQue() {
    return DeQue<src, dst, T>();
  }
  template <TPosition srcUserPos, TPosition dstUserPos, class T>
  __aicore__ LocalTensor<T> DeQue() {
    static_assert(depth != 0, "a queue of depth 0 works in place: call DeQue(tensor)");
    return ascsim::api::tensor_over<T, path_.home>(ascsim::abi::dequeue(queue_, route<srcUserPos, dstUserPos>()));
  }
  template <class T>
  __aicore__ void DeQue(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "DeQue(tensor) works in place, and needs a queue of depth 0");
    ascsim::abi::dequeue_in_place(queue_, tensor.view().at.buffer);
  }

  __aicore__ int32_t GetTensorCountInQue() { return counts().queued; }
  __aicore__ bool HasTensorInQue() { return counts().queued != 0; }
  __aicore__ bool VacantInQue() { return counts().queued < depth; }
  __aicore__ bool HasIdleBuffer() { return counts().free != 0; }
  __aicore__ void FreeAllEvent() {
    static_assert(depth != 0, "FreeAllEvent does not work on a queue of depth 0");
    ascsim::abi::free_queue_events(queue_);
  }

  // For custom pools. InitBufHandle is given the handle and each length again.
  __aicore__ void InitStartBufHandle(TBufHandle /*startBufhandle*/, uint8_t num, uint32_t /*len*/) {
    queue_ = {};
    announced_ = num;
  }
  template <class T>
  __aicore__ void InitBufHandle(T* bufPool, uint32_t index, TBufHandle bufhandle, uint32_t curPoolAddr, uint32_t len) {
    if (queue_.serial == 0) init_bare(bufPool->pool_state.id, bufhandle - bufPool->pool_state.handles, announced_);
    place(index, curPoolAddr, len);
  }

  // The rest is for TPipe and TBufPool.
  __aicore__ void init(ascsim::abi::Pool pool, uint32_t count, uint32_t bytes) {
    if constexpr (dst == TPosition::TSCM) {
      init_bare(pool, ascsim::abi::next_slot, count);
      for (uint32_t i = 0; i < count; ++i)
        ascsim::abi::give_buffer(queue_, i, ascsim::abi::tscm_buffer(bytes, ascsim::api::shares_tscm(mask)));
    } else {
      queue_ = ascsim::abi::init_queue(pool, shape(), count, bytes);
    }
  }
  __aicore__ void init_bare(ascsim::abi::Pool pool, int32_t slot, uint32_t count) {
    queue_ = ascsim::abi::init_bare_queue(pool, shape(), slot, count);
  }
  __aicore__ void place(uint32_t index, uint32_t address, uint32_t bytes) {
    ascsim::abi::give_buffer(queue_, index, ascsim::abi::buffer_at(space_, address, bytes));
  }

 private:
  __aicore__ static ascsim::abi::QueueShape shape() { return {space_, route<src, dst>(), depth}; }

  template <TPosition from, TPosition to>
  __aicore__ static ascsim::abi::Route route() {
    constexpr ascsim::api::Path path = ascsim::api::path_between(from, to);
    static_assert(ascsim::api::space_of(path.home) == space_,
                  "EnQue and DeQue take the positions GM and VECIN or VECOUT, in either order");
    return {path.route.producer, path.route.consumer};
  }

  __aicore__ ascsim::abi::QueueCounts counts() const {
    static_assert(depth != 0, "a queue of depth 0 keeps no counts");
    return ascsim::abi::queue_counts(queue_);
  }

  ascsim::abi::Queue queue_;
  uint8_t announced_ = 0;
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<ascsim::api::path_at(pos).from, ascsim::api::path_at(pos).to, depth, mask> {};

template <TPosition pos, int32_t depth, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

// Taking a tensor is address arithmetic on the chip, so a wrong length or offset is a fault only once it is used.
template <TPosition pos = TPosition::LCM>
class TBuf {
  static constexpr ascsim::abi::Space space_ = ascsim::api::space_of(pos);

 public:
  template <class T>
  __aicore__ LocalTensor<T> Get() {
    return buffer_.site != nullptr ? ascsim::api::tensor_over<T, pos>(buffer_) : LocalTensor<T>();
  }
  template <class T>
  __aicore__ LocalTensor<T> Get(uint32_t len) {
    return GetWithOffset<T>(len, 0);
  }
  template <class T>
  __aicore__ LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) {
    LocalTensor<T> tensor = Get<uint8_t>()[bufOffset].template ReinterpretCast<T>();
    tensor.SetSize(size);
    return tensor;
  }

  // A TBuf has a queue's methods. Its one buffer needs no freeing, and cannot be queued.
  template <class T>
  __aicore__ LocalTensor<T> AllocTensor() {
    return Get<T>();
  }
  template <class T>
  __aicore__ void FreeTensor(LocalTensor<T>& /*tensor*/) {}
  template <class T>
  __aicore__ bool EnQue(const LocalTensor<T>& /*tensor*/) {
    not_a_queue();
  }
  template <class T>
  __aicore__ LocalTensor<T> DeQue() {
    not_a_queue();
  }

  // For custom pools.
  __aicore__ void InitStartBufHandle(TBufHandle /*startBufhandle*/, uint8_t num, uint32_t /*len*/) {
    if (num != 1) ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given num = {}, and a TBuf takes 1", num);
  }
  template <class T>
  __aicore__ void InitBufHandle(T* /*bufPool*/, uint32_t index, TBufHandle /*bufhandle*/, uint32_t curPoolAddr,
                                uint32_t len) {
    if (index != 0)
      ascsim::abi::fail(ascsim::abi::Fault::bad_parameter, "is given index = {}, and a TBuf takes 0", index);
    buffer_ = ascsim::abi::buffer_at(space_, curPoolAddr, len);
  }

  // For TPipe and TBufPool.
  __aicore__ void init(ascsim::abi::Pool pool, uint32_t bytes) {
    buffer_ = ascsim::abi::init_buffer(pool, space_, bytes);
  }

 private:
  [[noreturn]] __aicore__ static void not_a_queue() {
    ascsim::abi::fail(ascsim::abi::Fault::queue_misuse, "is called on a TBuf, which orders no pipes; use a TQue");
  }

  ascsim::abi::Buffer buffer_;
};

}  // namespace AscendC
