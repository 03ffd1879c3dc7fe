// Creates, reads and destroys tensors, scalars, arrays and lists.
#include "aclnn/objects.h"

#include <algorithm>

#include "status/refusal.h"

namespace ascsim::aclnn {

ge::DataType type_of(aclDataType type) {
  return type == ACL_DT_UNDEFINED ? operators::any_type : static_cast<ge::DataType>(type);
}

ge::Format format_of(aclFormat format) {
  return format == ACL_FORMAT_UNDEFINED ? operators::any_format : static_cast<ge::Format>(format);
}

Shape contiguous_strides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t i = shape.size(); i-- > 1;)
    strides[i - 1] = static_cast<int64_t>(static_cast<uint64_t>(strides[i]) * std::max<int64_t>(shape[i], 1));
  return strides;
}

bool View::is_blocked() const {
  constexpr std::array plain{ACL_FORMAT_UNDEFINED, ACL_FORMAT_NCHW,  ACL_FORMAT_NHWC, ACL_FORMAT_ND, ACL_FORMAT_HWCN,
                             ACL_FORMAT_NDHWC,     ACL_FORMAT_NCDHW, ACL_FORMAT_NC,   ACL_FORMAT_NCL};
  return std::ranges::count(plain, format) == 0;
}

bool View::is_contiguous() const {
  if (session::count_of(shape) == 0) return true;
  const Shape dense = contiguous_strides(shape);
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] != 1 && strides[i] != dense[i]) return false;
  }
  return true;
}

void* View::address() const {
  return data == nullptr ? nullptr : static_cast<std::byte*>(data) + session::bytes_of({offset}, type_of(type));
}

namespace {

View make_view(const int64_t* dims, uint64_t rank, aclDataType type, const int64_t* strides, int64_t offset,
               aclFormat format, const int64_t* storage, uint64_t storage_rank, void* data) {
  if (std::max(rank, storage_rank) > session::most_dimensions)
    refuse_use("a shape has {} dimensions, and may have {}", std::max(rank, storage_rank), session::most_dimensions);
  View view{type, format, copy_of(dims, rank, "viewDims"), {}, offset, {}, data};
  session::count_of(view.shape);
  view.strides = strides == nullptr ? contiguous_strides(view.shape) : copy_of(strides, rank, "stride");
  view.storage = storage == nullptr ? view.shape : copy_of(storage, storage_rank, "storageDims");
  session::count_of(view.storage);
  if (offset < 0 || std::ranges::any_of(view.strides, [](int64_t stride) { return stride < 0; }))
    refuse_use("the offset is {} and the strides are {}; none may be negative", offset, session::to_text(view.strides));
  return view;
}

// Assumed: null is no mistake, as for free().
template <class Handle>
aclnnStatus destroy(const Handle* handle, const char* call = __builtin_FUNCTION()) {
  return aclnn_call(
      [&] {
        if (handle == nullptr) return;
        const auto object = object_of(handle, "the argument");
        if constexpr (std::is_same_v<Handle, aclTensorList> || std::is_same_v<Handle, aclScalarList>) {
          for (const auto* member : *object) {
            using Member = std::remove_cvref_t<decltype(*member)>;
            handles<Member>().remove(const_cast<Member*>(member));
          }
        }
        handles<Handle>().remove(const_cast<Handle*>(handle));
      },
      call);
}

template <class Handle>
aclnnStatus give_size(const Handle* handle, uint64_t* size, const char* call = __builtin_FUNCTION()) {
  return aclnn_call([&] { *given(size, "size") = object_of(handle, "the first argument")->size(); }, call);
}

template <class T>
aclnnStatus give(const aclTensor* tensor, T View::* member, T* result, const char* call = __builtin_FUNCTION()) {
  return aclnn_call([&] { *given(result, "the second argument") = *object_of(tensor, "tensor").*member; }, call);
}

aclnnStatus give_shape(const aclTensor* tensor, Shape View::* member, int64_t** values, uint64_t* count,
                       const char* call = __builtin_FUNCTION()) {
  return aclnn_call(
      [&] {
        const Shape shape = *object_of(tensor, "tensor").*member;
        given(values, "the second argument");
        *given(count, "the third argument") = shape.size();
        *values = new int64_t[shape.size()];
        std::ranges::copy(shape, *values);
      },
      call);
}

}  // namespace
}  // namespace ascsim::aclnn

using namespace ascsim::aclnn;

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData) {
  return create<aclTensor>([&] {
    return make_view(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims, storageDimsNum, tensorData);
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                          const int64_t* stride, int64_t offset, aclFormat format, const int64_t* storageDims,
                          uint64_t storageDimsNum, void* tensorDataAddr) {
  return aclnn_call([&] {
    *object_of(tensor, "tensor") =
        make_view(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims, storageDimsNum, tensorDataAddr);
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return create<aclScalar>([&] {
    const size_t bytes = aclDataTypeSize(dataType);
    if (bytes == 0) ascsim::refuse_use("a scalar cannot have the type {}", static_cast<int>(dataType));
    return Elements{type_of(dataType), {static_cast<const char*>(given(value, "value")), bytes}};
  });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return create<aclIntArray>([&] { return copy_of(value, size, "value"); });
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return create<aclFloatArray>([&] { return copy_of(value, size, "value"); });
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return create<aclBoolArray>([&] { return copy_of(reinterpret_cast<const uint8_t*>(value), size, "value"); });
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return create<aclTensorList>([&] { return copy_of(value, size, "value"); });
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return create<aclScalarList>([&] { return copy_of(value, size, "value"); });
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) { return destroy(array); }
aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return destroy(array); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return give_shape(tensor, &View::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return give_shape(tensor, &View::storage, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return give_shape(tensor, &View::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) { return give(tensor, &View::offset, offset); }
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) { return give(tensor, &View::format, format); }
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return give(tensor, &View::type, dataType);
}
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) { return give(tensor, &View::data, addr); }

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return aclnn_call([&] { object_of(tensor, "tensor")->data = addr; });
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) { return give_size(array, size); }
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) { return give_size(array, size); }
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) { return give_size(array, size); }
aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return give_size(tensorList, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return give_size(scalarList, size);
}
