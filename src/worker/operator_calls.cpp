// Runs an operator on the tensors of a request, and judges its outputs.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <set>
#include <utility>

#include "operators/host_code.h"
#include "runtime/device.h"
#include "runtime/launch.h"
#include "runtime/process.h"
#include "status/refusal.h"
#include "worker/attributes.h"
#include "worker/device_memory.h"
#include "worker/outputs.h"
#include "worker/requests.h"
#include "worker/sources.h"
#include "worker/tensors.h"

namespace ascsim::worker {
namespace {

using operators::Call;
using operators::Operator;
using operators::Tensor;
using session::to_text;

Json describe(const std::vector<operators::Parameter>& parameters) {
  Json list = Json::array();
  for (const operators::Parameter& each : parameters)
    list.push_back({{"name", each.name},
                    {"optional", each.presence == ops::OPTIONAL},
                    {"list", each.presence == ops::DYNAMIC},
                    {"shaped_by_kernel", each.shaped_by_kernel}});
  return list;
}

// Null with checks off.
check::Shadow* shadow_at(const void* address) {
  const auto allocation = runtime::device().memory().shadow().find(reinterpret_cast<uintptr_t>(address));
  return allocation == nullptr ? nullptr : &allocation->shadow;
}

// Throws Refusal unless it has the output's shape.
void match(Stated& stated, const Tensor& output, const std::string& role) {
  complete(stated, {}, &output);
  if (stated.shape == output.shape) return;
  refuse_use("{} has the shape {}, and {} has {}; if the operator infers that wrongly, give the output's shape",
             stated.label, to_text(stated.shape.value_or(session::Shape())), role, to_text(output.shape));
}

void take_initial(Stated& stated, Tensor& output, const std::string& role) {
  match(stated, output, role);
  if (stated.type != output.type)
    refuse_use("{} is {}, and {} is {}", stated.label, session::name_of(stated.type), role,
               session::name_of(output.type));
  output.values = stated.data->data();
}

void check_comparable(const Stated& expected, const Tensor& output, const std::string& role) {
  if (expected.type == operators::any_type) return;
  const session::ElementType& theirs = session::element_type(expected.type);
  const session::ElementType& ours = session::element_type(output.type);
  const bool as_bits = ours.npy == 'V' && (theirs.npy == 'u' || theirs.npy == 'i') && ours.bits() == theirs.bits();
  if (as_bits || theirs.name.starts_with("complex") != ours.name.starts_with("complex")) {
    refuse_use("{} is {}, and {} is {}{}", expected.label, theirs.name, role, ours.name,
               as_bits ? fmt::format("; if it holds the bits of that, say so, as in FILE:{}", ours.name) : "");
  }
}

// Whether the request asks what that input holds afterwards. Throws Refusal if it does so for too many tensors or few.
bool is_changed_in_place(const Call& call, size_t i, const std::vector<Stated>& outputs,
                         const std::vector<Stated>& expected) {
  const size_t count = call.tensors[i].size();
  if (outputs.size() > count || (!expected.empty() && expected.size() != count)) {
    refuse_use("{} of {} has {} tensors, and {} are asked for", call.op.role(i), call.op.type, count,
               outputs.size() > count ? outputs.size() : expected.size());
  }
  return !outputs.empty() || !expected.empty();
}

Tolerance tolerance_of(const Json& request) {
  const auto limit = [&](const char* key) -> std::optional<double> {
    if (!request.contains(key)) return std::nullopt;
    if (request.value("expected", Json::array()).empty())
      refuse_use("{} is for expected values, and none are given", key);
    const double value = request[key];
    if (value < 0 || std::isnan(value)) refuse_use("{} is {}, and must be 0 or more", key, value);
    return value;
  };
  return {limit("rtol"), limit("atol")};
}

// The shape is the kernel's own work, so a wrong one is a finding.
bool has_expected_shape(const Output& output, const Stated& expected) {
  const uint64_t bytes =
      session::bytes_of(output.tensor.shape, expected.type == operators::any_type ? output.tensor.type : expected.type);
  if (expected.shape ? expected.shape == output.tensor.shape : expected.data->size() == bytes) return true;
  runtime::publish(
      {.kind = report::Kind::wrong_result,
       .location = operators::location(output.place),
       .message = fmt::format(
           "the kernel gives output {} the shape {}, and {} has {}", output.name, to_text(output.tensor.shape),
           expected.label, expected.shape ? to_text(*expected.shape) : fmt::format("{} bytes", expected.data->size())),
       .kernel = output.op.kernel_name});
  return false;
}

// An output that already held values would not show it.
void warn_if_idle(const Operator& op, const operators::Plan& plan, const runtime::KeptWrites& writes) {
  if (plan.kernel == nullptr || !runtime::options().check || !writes.all().empty() || op.outputs.empty()) return;
  runtime::publish({.severity = report::Severity::warning,
                    .kind = report::Kind::bad_parameter,
                    .location = operators::location(op.functions.tiling.place),
                    .message = fmt::format("with the tiling key {}, the kernel writes nothing at all", plan.tiling_key),
                    .notes = {{{}, "a key that no TILING_KEY_IS has runs none of the branches"}},
                    .kernel = op.kernel_name});
}

class OperatorCalls {
 public:
  OperatorCalls(Operator op, operators::KernelSource source) : runner_(std::move(op), std::move(source)) {}

  Message answer(Message& request) {
    if (request.head.at("do") == "list-types") return {Json::object({{"types", list_types(runner_.op(), request)}})};
    Call call(runner_.op());
    try {
      return run(call, request);
    } catch (const operators::HostFault& fault) {
      // The vendor's build would have stopped before any call.
      const std::optional<std::string> errors = runner_.compile_errors(call);
      if (!errors) throw;
      return {{{"status", exit_status::failed},
               {"error", fmt::format("{}note: besides, {}", *errors, fault.what())},
               {"ended", fault.crashed}}};
    }
  }

 private:
  Message run(Call& call, Message& request) {
    const Operator& op = call.op;
    StatedTensors inputs = read_tensors(op, request, "inputs");
    StatedTensors initial = read_tensors(op, request, "initial");
    StatedTensors expected = read_tensors(op, request, "expected");
    const StatedTensors outputs = read_tensors(op, request, "outputs");
    const Tolerance tolerance = tolerance_of(request.head);
    take_inputs(call, inputs);
    call.attributes =
        read_attributes(op, request.head.value("attributes", Json::object()), request.head.value("as_text", false));
    std::vector<std::string> notes;
    settle_outputs(call, outputs, initial, expected, notes);
    std::vector<size_t> judged;  // the inputs that are named as outputs, and the outputs
    for (size_t i = 0; i < op.size(); ++i) {
      if (i < op.inputs.size() && !is_changed_in_place(call, i, outputs[i], expected[i])) continue;
      judged.push_back(i);
      for (size_t n = 0; n < initial[i].size(); ++n) take_initial(initial[i][n], call.tensors[i][n], op.role(i));
      for (size_t n = 0; n < expected[i].size(); ++n) {
        check_comparable(expected[i][n], call.tensors[i][n], op.role(i));
        if (!op[i].shaped_by_kernel) match(expected[i][n], call.tensors[i][n], op.role(i));
      }
    }

    const operators::Plan plan = runner_.plan(call);
    for (size_t i = op.inputs.size(); i < op.size(); ++i) {
      if (plan.sets_outputs && !op[i].initial.empty() && !initial[i].empty())
        refuse_use("{} of {} starts at its InitValue, and takes no other contents", op.role(i), op.type);
    }
    std::deque<DeviceMemory> memory = allocate(call, inputs, initial);
    runtime::KeptWrites writes;
    operators::launch(call, plan, workspace(plan), nullptr);
    Message reply{{{"notes", notes},
                   {"blocks", plan.geometry.grid.x},
                   {"tiling_key", plan.tiling_key},
                   {"workspace_bytes", plan.workspace_bytes}}};
    if (!finished(reply.head)) return reply;
    judge(call, judged, writes.all(), expected, tolerance);
    warn_if_idle(op, plan, writes);
    hand_over(call, judged, std::move(memory), reply);
    return reply;
  }

  // An output with an input's name is that input. The request's copy of a tensor goes once the device has one.
  static std::deque<DeviceMemory> allocate(Call& call, StatedTensors& inputs, StatedTensors& initial) {
    const Operator& op = call.op;
    std::deque<DeviceMemory> memory;
    for (size_t i = 0; i < op.size(); ++i) {
      const size_t input = op.input_named(op[i].name);
      for (size_t n = 0; n < call.tensors[i].size(); ++n) {
        Tensor& tensor = call.tensors[i][n];
        if (input < std::min(i, op.inputs.size()) && n < call.tensors[input].size()) {
          if (tensor.bytes() != call.tensors[input][n].bytes() || tensor.values != nullptr)
            refuse_use("{} of {} is its {}, and has that one's size and contents", op.role(i), op.type, op.role(input));
          tensor.address = call.tensors[input][n].address;
          continue;
        }
        tensor.address = memory.emplace_back(tensor.bytes(), op[i].place, op.role(i)).address();
        if (std::exchange(tensor.values, nullptr) != nullptr)
          memory.back().fill(std::exchange(*(i < op.inputs.size() ? inputs : initial)[i][n].data, session::Blob()));
      }
    }
    return memory;
  }

  // It serves the next call too, since the library's part alone takes longer to map than a small kernel to run.
  void* workspace(const operators::Plan& plan) {
    if (plan.workspace_bytes == 0) return nullptr;
    if (workspace_.bytes() != plan.workspace_bytes) {
      workspace_ = {};
      workspace_ = DeviceMemory(plan.workspace_bytes, plan.workspace_place, "GetWorkspaceSizes");
    } else if (check::Shadow* shadow = shadow_at(workspace_.address())) {
      shadow->reset(shadow->size());
    }
    return workspace_.address();
  }

  static void judge(const Call& call, const std::vector<size_t>& judged, std::span<const check::Touch> writes,
                    StatedTensors& expected, const Tolerance& tolerance) {
    const Operator& op = call.op;
    for (const size_t i : judged) {
      for (size_t n = 0; n < call.tensors[i].size(); ++n) {
        const Tensor& tensor = call.tensors[i][n];
        const Output output{op,          op[i].name + (op[i].presence == ops::DYNAMIC ? fmt::format(".{}", n) : ""),
                            op[i].place, tensor,
                            writes,      shadow_at(tensor.address)};
        check_defined(output);
        if (n < expected[i].size() && has_expected_shape(output, expected[i][n])) {
          match(expected[i][n], tensor, op.role(i));
          compare(output, expected[i][n].type, expected[i][n].data->data(), tolerance);
        }
      }
    }
  }

  // Frees the other tensors first, to make room for the copies.
  static void hand_over(const Call& call, const std::vector<size_t>& judged, std::deque<DeviceMemory> memory,
                        Message& reply) {
    std::set<const void*> wanted;
    for (const size_t i : judged) {
      for (const Tensor& tensor : call.tensors[i]) wanted.insert(tensor.address);
    }
    std::erase_if(memory, [&](const DeviceMemory& each) { return !wanted.contains(each.address()); });
    Json& results = reply.head["outputs"] = Json::array();
    for (const size_t i : judged) {
      for (const Tensor& tensor : call.tensors[i]) {
        results.push_back(
            {{"name", call.op[i].name}, {"type", session::name_of(tensor.type)}, {"shape", tensor.shape}});
        std::memcpy(reply.blobs.emplace_back(tensor.bytes()).data(), tensor.address, tensor.bytes());
      }
    }
  }

  operators::Runner runner_;
  DeviceMemory workspace_;
};

}  // namespace

Callee open_operator(const Json& request, Json& reply) {
  const Folder folder(request.at("path").get<std::string>(), request.at("flags"));
  Operator op = folder.find_operator(request.value("name", ""));
  runtime::device().name_model(*op.model);
  reply = {{"name", op.type},
           {"chip", op.model->name},
           {"inputs", describe(op.inputs)},
           {"outputs", describe(op.outputs)},
           {"attributes", names_of(op.attributes)}};
  operators::KernelSource source = folder.kernel_of(op);
  return std::bind_front(&OperatorCalls::answer, std::make_shared<OperatorCalls>(std::move(op), std::move(source)));
}

}  // namespace ascsim::worker
