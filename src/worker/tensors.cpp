// Checks the tensors of a request against the operator's definition, and asks the operator about its outputs.
#include "worker/tensors.h"

#include <algorithm>

#include "graph/utils/type_utils.h"
#include "operators/host_code.h"
#include "status/refusal.h"
#include "worker/attributes.h"

namespace ascsim::worker {
namespace {

using operators::any_type;
using operators::Call;
using operators::Operator;
using operators::Tensor;
using session::Json;
using session::listed;
using session::name_of;
using session::Shape;
using session::to_text;

Stated read_tensor(const Json& entry, session::Message& request) {
  Stated stated{.label = entry.value("label", entry.at("name").get<std::string>()), .bits = entry.value("bits", 0)};
  if (entry.contains("type")) {
    const std::string name = entry["type"];
    const session::ElementType* type = session::find_element_type(name);
    if (type == nullptr) refuse_use("{} has the type {}, which no operator takes", stated.label, name);
    stated.type = type->code;
  }
  if (entry.contains("format")) {
    stated.format = ge::TypeUtils::SerialStringToFormat(entry["format"]);
    if (stated.format == operators::any_format)
      refuse_use("{} has the unknown format {}", stated.label, entry["format"].get<std::string>());
  }
  if (entry.contains("shape")) session::count_of(stated.shape.emplace(entry["shape"].get<Shape>()));
  stated.for_all = entry.value("for_all", false);
  stated.absent = entry.value("absent", false);
  if (entry.contains("blob")) stated.data = &request.blobs.at(entry["blob"]);
  return stated;
}

// The distinct types that a parameter can have, given the rest of the call.
std::vector<ge::DataType> types_of(const Call& call, size_t i) {
  std::vector<ge::DataType> types;
  for (const operators::Variant& variant : operators::fitting_variants(call)) {
    for (const ge::DataType type : call.op[i].types.free ? call.op[i].types.values : std::vector{variant[i].type}) {
      if (std::ranges::count(types, type) == 0) types.push_back(type);
    }
  }
  return types;
}

template <class Context>
void infer(const Call& call, const operators::HostFunction<Context>& function, std::string_view what,
           Context& context) {
  operators::run_host_code(
      fmt::format("the {} function of {}", what, call.op.type), function.place, [&] { return function.call(&context); },
      [&] { return call.describe() + "; it is not run if every output is given its shape and type"; });
}

// Calls visit(parameter, place in its list, place among all outputs).
template <class Visit>
void for_each_output(const Call& call, Visit visit) {
  size_t index = 0;
  for (size_t i = call.op.inputs.size(); i < call.op.size(); ++i) {
    for (size_t n = 0; n < call.tensors[i].size(); ++n) visit(i, n, index++);
  }
}

const Stated& nth(const StatedTensors& lists, size_t i, size_t n) {
  static const Stated nothing;
  if (!lists[i].empty() && lists[i].front().for_all) return lists[i].front();
  return n < lists[i].size() ? lists[i][n] : nothing;
}

// The input tensor whose memory or shape an output has, if the definition names one.
const Tensor* model_of(const Call& call, size_t i, size_t n) {
  const Operator& op = call.op;
  size_t input = op.input_named(op[i].name);
  if (input == op.inputs.size()) input = op.input_named(op[i].shape_follows);
  return input < op.inputs.size() && n < call.tensors[input].size() ? &call.tensors[input][n] : nullptr;
}

// A list that only expected values name has as many tensors as the list among the inputs.
void count_outputs(Call& call, const StatedTensors& outputs, const StatedTensors& initial,
                   const StatedTensors& expected) {
  const Operator& op = call.op;
  const size_t list = std::ranges::find(op.inputs, ops::DYNAMIC, &operators::Parameter::presence) - op.inputs.begin();
  for (size_t i = op.inputs.size(); i < op.size(); ++i) {
    const Stated& first = nth(outputs, i, 0);
    size_t count = first.absent ? 0 : 1;
    if (op[i].presence == ops::DYNAMIC) {
      count = first.for_all || outputs[i].empty() ? initial[i].size() : outputs[i].size();
      if (count == 0) count = list < op.inputs.size() ? call.tensors[list].size() : expected[i].size();
      if (count == 0) refuse_use("{} of {} is a list; name each of its tensors", op.role(i), op.type);
    }
    for (const size_t given : {initial[i].size(), expected[i].size()}) {
      if (given != 0 && given != count)
        refuse_use("{} of {} has {} tensors, and values are given for {}", op.role(i), op.type, count, given);
    }
    call.tensors[i].resize(count);
  }
}

// The operator's function decides only where its definition leaves a choice; a single call on the chip never runs it.
void settle_types(Call& call, const StatedTensors& expected) {
  const auto is_open = [&](size_t i, size_t n) {
    return call.tensors[i][n].type == any_type && types_of(call, i).size() > 1;
  };
  const auto prefer = [&](size_t i, size_t n, ge::DataType type) {
    if (is_open(i, n) && std::ranges::count(types_of(call, i), type) != 0) call.tensors[i][n].type = type;
  };
  bool open = false;
  for_each_output(call, [&](size_t i, size_t n, size_t) { open |= is_open(i, n); });
  if (open && call.op.functions.type.call != nullptr) {
    operators::Node node(call);
    gert::InferDataTypeContext context(node.info);
    infer(call, call.op.functions.type, "InferDataType", context);
    for_each_output(call, [&](size_t i, size_t n, size_t index) { prefer(i, n, context.GetOutputDataType(index)); });
  }
  for_each_output(call, [&](size_t i, size_t n, size_t) {
    prefer(i, n, nth(expected, i, n).type);
    if (!is_open(i, n)) return;
    std::vector<std::string> names;
    for (const ge::DataType type : types_of(call, i)) names.push_back(name_of(type));
    refuse_use("{} of {} can be {}; say which", call.op.role(i), call.op.type, listed(names));
  });
  operators::settle_variant(call);
}

// For each output tensor. One that the function left alone, or left open, has none.
std::vector<std::optional<Shape>> inferred_shapes(const Call& call) {
  const operators::HostFunctions& functions = call.op.functions;
  operators::Node node(call);
  std::vector<std::optional<Shape>> shapes(node.info.outputs.size());
  const auto was_asked = [&](size_t index) { return std::ranges::count(node.info.asked_outputs, index) != 0; };
  const auto take = [&](size_t index, const gert::Shape* shape) {
    if (shapes[index] || shape == nullptr || shape->GetDimNum() > session::most_dimensions) return;
    const Shape dims(&(*shape)[0], &(*shape)[0] + shape->GetDimNum());
    if (std::ranges::all_of(dims, [](int64_t dim) { return dim >= 0; })) shapes[index] = dims;
  };
  if (functions.shape_range.call != nullptr &&
      std::ranges::any_of(call.op.outputs, &operators::Parameter::shaped_by_kernel)) {
    gert::InferShapeRangeContext context(node.info);
    infer(call, functions.shape_range, "InferShapeRange", context);
    for_each_output(call, [&](size_t i, size_t, size_t index) {
      if (call.op[i].shaped_by_kernel && was_asked(index)) take(index, context.GetOutputShapeRange(index)->GetMax());
    });
  }
  if (functions.shape.call != nullptr) {
    gert::InferShapeContext context(node.info);
    node.info.asked_outputs.clear();
    infer(call, functions.shape, "InferShape", context);
    for (size_t index = 0; index < shapes.size(); ++index) {
      if (was_asked(index)) take(index, context.GetOutputShape(index));
    }
  }
  return shapes;
}

// Tries each type of the parameters from `first` on that have none yet.
void add_combinations(Call& call, size_t first, Json& combinations) {
  constexpr size_t most = 256;
  const Operator& op = call.op;
  for (size_t i = first; i < op.size(); ++i) {
    if (call.tensors[i].empty() || call.tensors[i].front().type != any_type) continue;
    for (const ge::DataType type : types_of(call, i)) {
      call.tensors[i].front().type = type;
      add_combinations(call, i + 1, combinations);
    }
    call.tensors[i].front().type = any_type;
    return;
  }
  operators::fitting_variants(call);
  if (combinations.size() == most)
    refuse_use("{} has more than {} combinations of types; name some of them", op.type, most);
  Json& combination = combinations.emplace_back(Json::object());
  for (size_t i = 0; i < op.size(); ++i) {
    if (!call.tensors[i].empty()) combination[op[i].name] = name_of(call.tensors[i].front().type);
  }
}

}  // namespace

StatedTensors read_tensors(const Operator& op, session::Message& request, const char* list) {
  const bool inputs = std::string_view(list) == "inputs";
  const std::vector<std::string> names = names_of(inputs ? op.inputs : op.outputs);
  StatedTensors tensors(op.size());
  for (const Json& entry : request.head.value(list, Json::array())) {
    const std::string name = entry.at("name");
    const bool in_place = std::string_view(list) != "initial" && std::ranges::count(names, name) == 0 &&
                          op.input_named(name) < op.inputs.size();
    const size_t i =
        in_place ? op.input_named(name)
                 : (inputs ? 0 : op.inputs.size()) + place_of(name, names, inputs ? "input" : "output", op.type);
    if (!tensors[i].empty() && op[i].presence != ops::DYNAMIC)
      refuse_use("{} of {} is given twice, and is no list", op.role(i), op.type);
    const Stated& stated = tensors[i].emplace_back(read_tensor(entry, request));
    if (!inputs && stated.data != nullptr && stated.format != operators::any_format)
      refuse_use("{} is given a format, which belongs with the output itself", stated.label);
    if (in_place && stated.data == nullptr &&
        (stated.absent || stated.shape || stated.type != any_type || stated.format != operators::any_format))
      refuse_use("{} of {} is no output, and keeps its own type, shape and format", op.role(i), op.type);
    if (stated.absent && op[i].presence != ops::OPTIONAL) refuse_use("{} of {} is not optional", op.role(i), op.type);
  }
  return tensors;
}

void complete(Stated& stated, const std::vector<ge::DataType>& types, const Tensor* like) {
  if (stated.type == any_type) {
    std::vector<std::string> names;
    for (const ge::DataType type : like == nullptr ? types : std::vector{like->type}) {
      const session::ElementType& element = session::element_type(type);
      if (stated.bits != 0 && (element.npy != 'V' || element.bits() != stated.bits)) continue;
      stated.type = type;
      names.emplace_back(element.name);
    }
    if (names.size() != 1) {
      refuse_use("{} does not say what type its elements have; add one{}, as in {}:{}", stated.label,
                 names.empty() ? "" : " of " + listed(names), stated.label, names.empty() ? "bfloat16" : names.front());
    }
  }
  if (!stated.shape && like == nullptr)
    refuse_use("{0} does not say what shape it has; add one, as in {0}:8x2048", stated.label);
  if (!stated.shape) stated.shape = like->shape;
  const uint64_t bytes = session::bytes_of(*stated.shape, stated.type);
  if (stated.data->size() != bytes)
    refuse_use("{} has {} bytes of data, and {}{} takes {}", stated.label, stated.data->size(), name_of(stated.type),
               to_text(*stated.shape), bytes);
}

Json list_types(const Operator& op, session::Message& request) {
  Call call(op);
  for (const char* list : {"inputs", "outputs"}) {
    const StatedTensors stated = read_tensors(op, request, list);
    for (size_t i = 0; i < op.size(); ++i) {
      for (const Stated& each : stated[i]) call.tensors[i] = {{each.type, each.format}};
    }
  }
  Json combinations = Json::array();
  add_combinations(call, 0, combinations);
  return combinations;
}

void take_inputs(Call& call, StatedTensors& inputs) {
  const Operator& op = call.op;
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    if (inputs[i].empty() && op[i].presence == ops::REQUIRED)
      refuse_use("{} needs the input {}; its inputs are {}", op.type, op[i].name, listed(names_of(op.inputs), "and"));
    for (const Stated& stated : inputs[i]) call.tensors[i].push_back({stated.type, stated.format});
  }
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    for (size_t n = 0; n < inputs[i].size(); ++n) {
      Stated& stated = inputs[i][n];
      complete(stated, types_of(call, i));
      call.tensors[i][n] = {.type = stated.type,
                            .format = stated.format,
                            .shape = stated.shape.value_or(Shape()),
                            .values = stated.data->data()};
    }
  }
}

void settle_outputs(Call& call, const StatedTensors& outputs, const StatedTensors& initial,
                    const StatedTensors& expected, std::vector<std::string>& notes) {
  const Operator& op = call.op;
  count_outputs(call, outputs, initial, expected);
  const auto stated_shape = [&](size_t i, size_t n) {
    return nth(outputs, i, n).shape ? nth(outputs, i, n).shape : nth(initial, i, n).shape;
  };
  bool open = false;
  for_each_output(call, [&](size_t i, size_t n, size_t) {
    const Stated& stated = nth(outputs, i, n);
    call.tensors[i][n] = {stated.type != any_type ? stated.type : nth(initial, i, n).type, stated.format};
    open |= !stated_shape(i, n);
  });
  settle_types(call, expected);

  const auto inferred = open ? inferred_shapes(call) : std::vector<std::optional<Shape>>();
  for_each_output(call, [&](size_t i, size_t n, size_t index) {
    std::optional<Shape> shape = stated_shape(i, n);
    if (!shape) shape = inferred[index];
    if (const Tensor* model = model_of(call, i, n); !shape && model != nullptr) shape = model->shape;
    if (!shape && !op[i].shaped_by_kernel) shape = nth(expected, i, n).shape;
    if (!shape) {
      const auto first = std::ranges::find_if(call.tensors, [](const auto& list) { return !list.empty(); });
      const size_t input = first - call.tensors.begin();
      if (input >= op.inputs.size()) refuse_use("{} infers no shape for {}; give it one", op.type, op.role(i));
      shape = (*first)[std::min(n, first->size() - 1)].shape;
      notes.push_back(fmt::format("{} infers no shape for {}, so it has that of {}, {}", op.type, op.role(i),
                                  op.role(input), to_text(*shape)));
    }
    call.tensors[i][n].shape = *shape;
  });
}

}  // namespace ascsim::worker
