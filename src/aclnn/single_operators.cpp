// Tensor descriptions, data buffers and attributes, and aclopExecuteV2, which takes them.
#include <algorithm>

#include "acl/acl.h"
#include "aclnn/models.h"
#include "aclnn/objects.h"
#include "runtime/device.h"
#include "status/refusal.h"

namespace ascsim::aclnn {

struct Description {
  aclDataType type;
  aclFormat format;
  Shape shape;
  std::string name{};
};

struct Buffer {
  void* data;
  size_t bytes;
};

ASCSIM_BEHIND(aclTensorDesc, Description);
ASCSIM_BEHIND(aclDataBuffer, Buffer);
ASCSIM_BEHIND(aclopAttr, Attributes);

namespace {

namespace fs = std::filesystem;
using operators::Value;
using Type = Value::Type;

constexpr aclError invalid = ACL_ERROR_INVALID_PARAM;

std::mutex mutex;
const std::vector<Model>* models = nullptr;  // set once, and never destroyed

template <class Handle>
auto behind(const Handle* handle) {
  return object_of(handle, fmt::format("the {}", Behind<Handle>::noun), invalid, invalid);
}

// For the functions that return a value, and so no code.
template <class Handle, class Result, class Read>
Result get(const Handle* handle, Result otherwise, const Read& read, const char* call = __builtin_FUNCTION()) {
  guarded(acl_codes, [&] { otherwise = read(*behind(handle)); }, call);
  return otherwise;
}

template <class Handle>
aclError destroy(const Handle* handle, const char* call = __builtin_FUNCTION()) {
  return guarded(
      acl_codes,
      [&] {
        if (handle == nullptr) return;
        behind(handle);
        handles<Handle>().remove(const_cast<Handle*>(handle));
      },
      call);
}

template <class T>
std::vector<T> list_of(const T* values, int count) {
  return copy_of(values, count, "an array", invalid);
}

aclError set(aclopAttr* attr, const char* name, const std::function<Value()>& make,
             const char* call = __builtin_FUNCTION()) {
  return guarded(acl_codes, [&] { (*behind(attr))[given(name, "attrName", invalid)] = make(); }, call);
}

bool is_dynamic(const Description& description) {
  return std::ranges::any_of(description.shape, [](int64_t dim) { return dim < 0; });
}

std::vector<Described> describe(int count, aclTensorDesc* const* descriptions, aclDataBuffer* const* buffers) {
  std::vector<Described> all;
  for (const aclTensorDesc* handle : list_of(descriptions, count)) {
    const auto description = behind(handle);
    const size_t i = all.size();
    operators::Tensor& tensor = all.emplace_back().tensor;
    if (description->type == ACL_DT_UNDEFINED) continue;
    const auto buffer = behind(given(buffers, "an array", invalid)[i]);
    tensor = {type_of(description->type), format_of(description->format), description->shape, {}, buffer->data};
    if (buffer->bytes < tensor.bytes())
      refuse_use("a data buffer has {} bytes, and its {}{} needs {}", buffer->bytes, session::name_of(tensor.type),
                 session::to_text(tensor.shape), tensor.bytes());
  }
  return all;
}

bool same_tensor(const Described& a, const Described& b) {
  return std::tie(a.tensor.type, a.tensor.format, a.tensor.shape) ==
         std::tie(b.tensor.type, b.tensor.format, b.tensor.shape);
}

bool same_attribute(const Attributes::value_type& a, const Attributes::value_type& b) {
  const auto parts = [](const Value& v) { return std::tie(v.type, v.integers, v.reals, v.text, v.rows); };
  return a.first == b.first && parts(a.second) == parts(b.second);
}

// Fails with the code for the first thing in which the nearest model differs.
const Model& model_for(const SingleOperator& wanted) {
  const std::scoped_lock lock(mutex);
  if (models == nullptr) throw Error(ACL_ERROR_OP_NOT_FOUND, "no model is loaded; call aclopSetModelDir first");
  size_t nearest = 0;
  for (const Model& model : *models) {
    const std::array same{model.op.type == wanted.type, std::ranges::equal(model.op.inputs, wanted.inputs, same_tensor),
                          std::ranges::equal(model.op.outputs, wanted.outputs, same_tensor),
                          std::ranges::equal(model.op.attributes, wanted.attributes, same_attribute)};
    const size_t matched = std::ranges::find(same, false) - same.begin();
    if (matched == same.size()) return model;
    nearest = std::max(nearest, matched);
  }
  constexpr std::array codes{ACL_ERROR_OP_NOT_FOUND, ACL_ERROR_OP_INPUT_NOT_MATCH, ACL_ERROR_OP_OUTPUT_NOT_MATCH,
                             ACL_ERROR_OP_ATTR_NOT_MATCH};
  constexpr std::array words{"is loaded", "has these inputs", "has these outputs", "has these attributes"};
  throw Error(codes.at(nearest), "no model of {} {}; describe the call to atc --singleop", wanted.type,
              words.at(nearest));
}

void execute(SingleOperator wanted, aclrtStream stream) {
  const Model& model = model_for(wanted);
  for (size_t i = 0; i < wanted.inputs.size(); ++i) wanted.inputs[i].list = model.op.inputs[i].list;
  for (size_t i = 0; i < wanted.outputs.size(); ++i) wanted.outputs[i].list = model.op.outputs[i].list;
  if (const chips::Model& chip = runtime::device().model(); chip.family != model.chip->family)
    throw Error(ACL_ERROR_OP_LOAD_FAILED, "the model is for {}, and the device is {}", model.chip->name, chip.name);
  Served& served = serve_installed(wanted.type);
  operators::Call call = make_call(served.runner.op(), wanted);
  for (size_t i = 0; i < call.op.inputs.size(); ++i) {
    if (!call.op[i].valued) continue;
    operators::expect_success(aclrtSynchronizeStream(stream));
    for (operators::Tensor& tensor : call.tensors[i]) tensor.values = tensor.address;
  }
  const operators::Plan plan = served.plan(call);
  operators::launch(call, plan, nullptr, stream);
}

}  // namespace
}  // namespace ascsim::aclnn

using namespace ascsim;
using namespace ascsim::aclnn;

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format) {
  return create<aclTensorDesc>([&] { return Description{dataType, format, list_of(dims, numDims)}; }, acl_codes);
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { destroy(desc); }

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return get(desc, ACL_DT_UNDEFINED, std::mem_fn(&Description::type));
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return get(desc, ACL_FORMAT_UNDEFINED, std::mem_fn(&Description::format));
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
  return get(desc, size_t{0}, [](const Description& it) {
    return is_dynamic(it) || it.type == ACL_DT_UNDEFINED ? 0 : session::bytes_of(it.shape, type_of(it.type));
  });
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  return get(desc, size_t{0}, [](const Description& it) { return is_dynamic(it) ? 0 : session::count_of(it.shape); });
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) {
  return get(desc, size_t{0}, [](const Description& it) { return it.shape.size(); });
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
  return get(desc, int64_t{-1}, [&](const Description& it) { return index < it.shape.size() ? it.shape[index] : -1; });
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  return guarded(acl_codes, [&] {
    const Shape shape = behind(desc)->shape;
    if (index >= shape.size()) refuse_use("index is {}, and the shape is {}", index, session::to_text(shape));
    *given(dimSize, "dimSize", invalid) = shape[index];
  });
}

void aclSetTensorDescName(aclTensorDesc* desc, const char* name) {
  guarded(acl_codes, [&] { behind(desc)->name = given(name, "name", invalid); });
}

const char* aclGetTensorDescName(aclTensorDesc* desc) {
  return get(desc, +"", [](const Description& it) { return it.name.c_str(); });
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  const auto make = [&] {
    if (data == nullptr && size != 0) refuse_use("data is null, so size must be 0, and is {}", size);
    return Buffer{data, size};
  };
  return create<aclDataBuffer>(make, acl_codes);
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) { return destroy(dataBuffer); }

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  return guarded(acl_codes, [&] { *behind(dataBuffer) = {data, size}; });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return get(dataBuffer, static_cast<void*>(nullptr), std::mem_fn(&Buffer::data));
}

uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer) {
  return get(dataBuffer, size_t{0}, std::mem_fn(&Buffer::bytes));
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
  return get(dataBuffer, size_t{0}, std::mem_fn(&Buffer::bytes));
}

aclopAttr* aclopCreateAttr() {
  return create<aclopAttr>([] { return Attributes(); }, acl_codes);
}

void aclopDestroyAttr(const aclopAttr* attr) { destroy(attr); }

aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t attrValue) {
  return set(attr, attrName, [&] { return Value{.type = Type::boolean, .integers = {attrValue != 0 ? 1 : 0}}; });
}

aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t attrValue) {
  return set(attr, attrName, [&] { return Value{.type = Type::integer, .integers = {attrValue}}; });
}

aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float attrValue) {
  return set(attr, attrName, [&] { return Value{.type = Type::real, .reals = {attrValue}}; });
}

aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue) {
  return set(attr, attrName, [&] { return Value{.type = Type::text, .text = given(attrValue, "attrValue", invalid)}; });
}

aclError aclopSetAttrListBool(aclopAttr* attr, const char* attrName, int numValues, const uint8_t* values) {
  return set(attr, attrName, [&] {
    Value value{Type::booleans};
    for (const uint8_t flag : list_of(values, numValues)) value.integers.push_back(flag != 0 ? 1 : 0);
    return value;
  });
}

aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues, const int64_t* values) {
  return set(attr, attrName, [&] { return Value{.type = Type::integers, .integers = list_of(values, numValues)}; });
}

aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues, const float* values) {
  return set(attr, attrName, [&] { return Value{.type = Type::reals, .reals = list_of(values, numValues)}; });
}

aclError aclopSetAttrListListInt(aclopAttr* attr, const char* attrName, int numLists, const int* numValues,
                                 const int64_t* const values[]) {
  return set(attr, attrName, [&] {
    Value value{Type::rows};
    for (const int count : list_of(numValues, numLists))
      value.rows.push_back(list_of(given(values, "values", invalid)[value.rows.size()], count));
    return value;
  });
}

aclError aclopSetModelDir(const char* modelDir) {
  return guarded(acl_codes, [&] {
    const std::scoped_lock lock(mutex);
    if (models != nullptr) throw Error(ACL_ERROR_REPEAT_INITIALIZE, "a process may set the folder only once");
    std::error_code error;
    const fs::recursive_directory_iterator entries(given(modelDir, "modelDir", invalid),
                                                   fs::directory_options::skip_permission_denied, error);
    if (error) throw Error(ACL_ERROR_INVALID_FILE, "cannot read {}: {}", modelDir, error.message());
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : entries) {
      if (entry.path().extension() == ".om") files.push_back(entry);
    }
    std::ranges::sort(files);
    std::vector<Model> found(files.size());
    std::ranges::transform(files, found.begin(), read_model);
    if (!found.empty()) runtime::device().name_model(*found.front().chip);
    models = new std::vector<Model>(std::move(found));
  });
}

aclError aclopExecuteV2(const char* opType, int numInputs, aclTensorDesc* inputDesc[], aclDataBuffer* inputs[],
                        int numOutputs, aclTensorDesc* outputDesc[], aclDataBuffer* outputs[], aclopAttr* attr,
                        aclrtStream stream) {
  return guarded(acl_codes, [&] {
    execute({given(opType, "opType", invalid), describe(numInputs, inputDesc, inputs),
             describe(numOutputs, outputDesc, outputs), attr == nullptr ? Attributes() : *behind(attr)},
            stream);
  });
}
