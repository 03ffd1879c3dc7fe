// The host's queries and tiling functions of the SoftMax family. No flag of theirs changes what a kernel needs.
#include "tiling/library/softmax.h"

#include "ascsim/library/needs/softmax.h"
#include "host/library/row_query.h"

namespace AscendC {
namespace {

using namespace ascsim::library;
using ascsim::host::RowQuery;
using ascsim::host::to_size;

using NeedOf = Need (*)(uint64_t columns, uint32_t type_size);

Need plain(uint64_t columns, uint32_t /*type_size*/) { return softmax_need(columns); }
Need flash(uint64_t columns, uint32_t /*type_size*/) { return softmax_flash_need(columns); }
Need flash_v3(uint64_t columns, uint32_t /*type_size*/) { return softmax_flash_v3_need(columns); }

struct Sizes {
  uint32_t most = 0;
  uint32_t least = 0;
};

Sizes sizes(const char* call, NeedOf need_of, const TensorShape& shape, uint32_t type_size) {
  const RowQuery query(call, shape, type_size);
  const Need need = need_of(query.columns, type_size);
  return {to_size(need.most(query.rows)), to_size(need.least())};
}

template <class Tiling>
void tile(const char* call, NeedOf need_of, const TensorShape& shape, uint32_t type_size, uint32_t bytes,
          Tiling& tiling, bool packed = false) {
  RowQuery query(call, shape, type_size);
  const Need need = need_of(query.columns, type_size);
  query.piece(need, query.rows, bytes);
  tiling = softmax_tiling<Tiling>(query.rows, query.columns, values_per_row(type_size, packed), need, bytes);
}

}  // namespace

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return sizes(__func__, plain, srcShape, dataTypeSize).most;
}
uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return sizes(__func__, plain, srcShape, dataTypeSize).least;
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return sizes(__func__, log_softmax_need, srcShape, dataTypeSize).most;
}
uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return sizes(__func__, log_softmax_need, srcShape, dataTypeSize).least;
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isUpdate*/,
                                   bool /*isReuseSource*/) {
  return sizes(__func__, flash, srcShape, dataTypeSize).most;
}
uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isUpdate*/,
                                   bool /*isReuseSource*/) {
  return sizes(__func__, flash, srcShape, dataTypeSize).least;
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  return sizes(__func__, flash, srcShape, dataTypeSize1).most;
}
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  return sizes(__func__, flash, srcShape, dataTypeSize1).least;
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/) {
  return sizes(__func__, softmax_grad_need, srcShape, dataTypeSize).most;
}
uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/) {
  return sizes(__func__, softmax_grad_need, srcShape, dataTypeSize).least;
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                    uint32_t& maxValue, uint32_t& minValue, bool /*isUpdate*/, bool /*isBasicBlock*/) {
  const Sizes answer = sizes(__func__, flash_v3, srcShape, dataTypeSize1);
  maxValue = answer.most;
  minValue = answer.least;
}

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       tiling::SoftMaxTiling& softmaxTiling) {
  tile(__func__, plain, srcShape, dataTypeSize, localWorkSpaceSize, softmaxTiling);
}

void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          tiling::LogSoftMaxTiling& softmaxTiling) {
  tile(__func__, log_softmax_need, srcShape, dataTypeSize, localWorkSpaceSize, softmaxTiling);
}

void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            tiling::SoftMaxTiling& softmaxTiling, bool /*isUpdate*/) {
  tile(__func__, flash, srcShape, dataTypeSize, localWorkSpaceSize, softmaxTiling);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, tiling::SoftMaxTiling& softmaxTiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/, bool isFlashOutputBrc) {
  tile(__func__, flash, srcShape, dataTypeSize2, localWorkSpaceSize, softmaxTiling, isFlashOutputBrc);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, tiling::SoftMaxTiling& softmaxTiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/) {
  tile(__func__, flash_v3, srcShape, dataTypeSize2, localWorkSpaceSize, softmaxTiling);
}

void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           tiling::SoftMaxTiling& softmaxTiling, bool /*isFront*/) {
  tile(__func__, softmax_grad_need, srcShape, dataTypeSize, localWorkSpaceSize, softmaxTiling);
}

// A piece of any size will do here, so only the shape decides.
bool IsBasicBlockInSoftMax(tiling::SoftMaxTiling& softmaxTiling, uint32_t dataTypeSize) {
  return ascsim::host::is_basic_block(softmaxTiling.srcM, softmaxTiling.srcK) &&
         uint64_t{softmaxTiling.srcK} * dataTypeSize >= ascsim::abi::repeat_bytes;
}

}  // namespace AscendC
