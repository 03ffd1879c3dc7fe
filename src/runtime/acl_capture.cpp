// The ACL calls that capture, update, execute and describe models.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "acl/acl_rt.h"
#include "runtime/capture.h"
#include "runtime/device.h"
#include "runtime/this_thread.h"

using namespace ascsim::runtime;

namespace {

constexpr size_t max_name_bytes = 512;

std::atomic<uint32_t> next_id = 0;

// A model, and what the program has attached to it.
struct Instance {
  std::shared_ptr<Model> model = std::make_shared<Model>();
  uint32_t id = next_id++;
  aclrtContext context = nullptr;

  std::mutex mutex;  // guards the rest
  std::string name;
  std::vector<aclrtTaskGrp> groups;
  std::vector<std::pair<aclrtCallback, void*>> on_destroy;
};

// These tables outlive static destructors.
Handles<Instance>& instances() {
  static auto& table = *new Handles<Instance>("model", ACL_ERROR_RT_INVALID_HANDLE);
  return table;
}

Handles<TaskGroup>& groups() {
  static auto& table = *new Handles<TaskGroup>("task group", ACL_ERROR_RT_INVALID_HANDLE);
  return table;
}

std::shared_ptr<Instance> finished(aclmdlRI handle) {
  auto instance = instances().at(handle);
  if (is_being_captured(*instance->model))
    throw Error(ACL_ERROR_RT_MODEL_CAPTURED, "the model is being captured; call aclmdlRICaptureEnd first");
  return instance;
}

std::shared_ptr<Model> executable(aclmdlRI handle) {
  const auto instance = finished(handle);
  device().require_context(instance->context, "model", ACL_ERROR_RT_MODEL_CONTEXT);
  return instance->model;
}

template <class Body>
void with_instance(aclmdlRI handle, const Body& body) {
  const auto instance = instances().at(handle);
  const std::scoped_lock lock(instance->mutex);
  body(*instance);
}

void discard(aclmdlRI handle) {
  const auto instance = instances().at(handle);
  instances().remove(handle);
  for (aclrtTaskGrp group : instance->groups) groups().remove(group);
  for (const auto& [callback, data] : instance->on_destroy) callback(data);
}

aclmdlRICaptureMode checked(aclmdlRICaptureMode mode) {
  if (static_cast<uint32_t>(mode) <= ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return mode;
  throw Error(ACL_ERROR_INVALID_PARAM, "mode is {}, which is no aclmdlRICaptureMode", static_cast<int>(mode));
}

// In the format of chrome://tracing, with one unit of time for each task.
nlohmann::json describe(const Instance& instance, bool verbose) {
  nlohmann::json events = nlohmann::json::array();
  for (const Model::Task& task : instance.model->tasks) {
    const StreamId stream = instance.model->captured_streams[task.lane];
    nlohmann::json details{
        {"Model Id", instance.id}, {"Stream Id", stream}, {"Task Id", events.size()}, {"Task Type", task.work.type}};
    std::string name = task.site->call;
    if (task.work.kernel) {
      const auto call = task.work.kernel->latest();
      name = call->launch.kernel->name;
      details["Blocks"] = call->launch.blocks;
      if (verbose) details["Kernel Args"] = fmt::format("{:02x}", fmt::join(call->launch.arguments, ""));
    }
    if (task.awaits) details["Awaited Task Id"] = *task.awaits;
    events.push_back({{"name", name},
                      {"ph", "X"},
                      {"pid", instance.id},
                      {"tid", stream},
                      {"ts", events.size()},
                      {"dur", 1},
                      {"args", details}});
  }
  return events;
}

}  // namespace

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return acl_call([&] {
    const auto queue = device().own_stream(stream);
    const auto instance = std::make_shared<Instance>();
    instance->context = queue->context();
    aclmdlRI handle = instances().add(instance);
    try {
      begin_capture(*queue, checked(mode), instance->model, handle);
    } catch (const Error&) {
      instances().remove(handle);
      throw;
    }
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return acl_call([&] {
    *not_null(modelRI, "modelRI") = nullptr;
    try {
      end_capture(*device().stream(stream), *modelRI);
    } catch (const Error&) {
      if (*modelRI != nullptr) discard(std::exchange(*modelRI, nullptr));
      throw;
    }
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
  return acl_call([&] {
    if (status == nullptr && modelRI == nullptr) throw Error(ACL_ERROR_INVALID_PARAM, "status and modelRI are null");
    aclmdlRI handle = nullptr;
    const aclmdlRICaptureStatus found = capture_status(*device().stream(stream), handle);
    if (status != nullptr) *status = found;
    if (modelRI != nullptr) *modelRI = handle;
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return acl_call([&] {
    *mode =
        static_cast<aclmdlRICaptureMode>(std::exchange(this_thread().capture_mode, checked(*not_null(mode, "mode"))));
  });
}

aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream) {
  return acl_call([&] { begin_group(*device().stream(stream)); });
}

aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* handle) {
  return acl_call([&] {
    not_null(handle, "handle");
    const auto queue = device().stream(stream);
    *handle = groups().add(std::make_shared<TaskGroup>(end_group(*queue)));
    aclmdlRI model = nullptr;
    capture_status(*queue, model);
    with_instance(model, [&](Instance& instance) { instance.groups.push_back(*handle); });
  });
}

aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp handle) {
  return acl_call([&] { begin_update(*device().own_stream(stream), *groups().at(handle)); });
}

aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream) {
  return acl_call([&] { end_update(*device().stream(stream)); });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return acl_call([&] {
    const auto model = executable(modelRI);
    const auto queue = device().own_stream(stream);
    forbid_if_capturing(*queue);
    submit(queue, {"MODEL_EXECUTE", [&](const std::shared_ptr<Stream>& lane) { model->execute(lane); }});
  });
}

aclError aclmdlRIExecute(aclmdlRI modelRI, int32_t timeout) {
  return acl_call([&] {
    const auto model = executable(modelRI);
    const Deadline deadline(timeout);
    const auto own = std::make_shared<Stream>(nullptr, 0);
    model->execute(own);
    const Mark end = Mark::end_of(own);
    own->push([stream = own.get()] { stream->close(); });  // after a timeout too, the execution goes on to its end
    end.synchronize(deadline);
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return acl_call([&] {
    if (finished(modelRI)->model->may_be_running())
      throw Error(ACL_ERROR_RT_MODEL_RUNNING, "the model may still be executing; synchronize its stream first");
    discard(modelRI);
  });
}

aclError aclmdlRIDestroyRegisterCallback(aclmdlRI modelRI, aclrtCallback func, void* userData) {
  return acl_call([&] {
    with_instance(modelRI,
                  [&](Instance& instance) { instance.on_destroy.emplace_back(not_null(func, "func"), userData); });
  });
}

aclError aclmdlRIDestroyUnregisterCallback(aclmdlRI modelRI, aclrtCallback func) {
  return acl_call([&] {
    not_null(func, "func");
    with_instance(modelRI, [&](Instance& instance) {
      if (std::erase_if(instance.on_destroy, [&](const auto& each) { return each.first == func; }) == 0)
        throw Error(ACL_ERROR_RT_PARAM_INVALID, "the function is not registered with this model");
    });
  });
}

aclError aclmdlRISetName(aclmdlRI modelRI, const char* name) {
  return acl_call([&] {
    const std::string_view text = not_null(name, "name");
    with_instance(modelRI, [&](Instance& instance) { instance.name = text.substr(0, max_name_bytes); });
  });
}

aclError aclmdlRIGetName(aclmdlRI modelRI, uint32_t maxLen, char* name) {
  return acl_call([&] { with_instance(modelRI, [&](Instance& instance) { give_name(instance.name, maxLen, name); }); });
}

aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t* modelRIId) {
  return acl_call([&] { *not_null(modelRIId, "modelRIId") = instances().at(modelRI)->id; });
}

aclError aclmdlRIDebugPrint(aclmdlRI modelRI) {
  return acl_call([&] {
    for (const nlohmann::json& event : describe(*finished(modelRI), false))
      fmt::print("device 0: {} {}\n", event["name"].get<std::string>(), event["args"].dump());
  });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags) {
  return acl_call([&] {
    if (flags > ACL_MDLRI_DEBUG_JSON_PRINT_VERBOSE)
      throw Error(ACL_ERROR_INVALID_PARAM, "flags is {}, not 0 or 1", flags);
    const nlohmann::json events = describe(*finished(modelRI), flags == ACL_MDLRI_DEBUG_JSON_PRINT_VERBOSE);
    std::ofstream file(not_null(path, "path"));
    if (!file) throw Error(ACL_ERROR_RT_FILE_OPEN, "cannot create {}", path);
    if (!(file << events.dump(2) << '\n' << std::flush)) throw Error(ACL_ERROR_RT_FILE_WRITE, "cannot write {}", path);
  });
}
