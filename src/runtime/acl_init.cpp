// aclInit, its configuration file, aclFinalize, and their kin for aclnn.
#include <atomic>
#include <cstdint>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/misuse.h"

using namespace ascsim::runtime;

namespace {

std::mutex mutex;
uint64_t references = 0;
bool finalized = false;  // since the last aclInit, which a program need not call

nlohmann::json read_configuration(const char* path) {
  if (path == nullptr || *path == '\0') return nlohmann::json::object();
  std::ifstream file(path);
  if (file.peek() == EOF) {
    if (file.fail()) throw Error(ACL_ERROR_INVALID_FILE, "cannot read {}", path);
    return nlohmann::json::object();
  }
  auto configuration = nlohmann::json::parse(file, nullptr, false);
  if (!configuration.is_object()) throw Error(ACL_ERROR_PARSE_FILE, "{} does not hold a JSON object", path);
  return configuration;
}

// The file writes its numbers as strings.
bool is_number(const nlohmann::json& value, int number) { return value == number || value == std::to_string(number); }

// Documented: each is rounded up to a multiple of 128 bytes.
ascsim::machine::ThreadStacks read_stacks(const nlohmann::json& sizes) {
  ascsim::machine::ThreadStacks stacks;
  if (!sizes.is_object()) throw Error(ACL_ERROR_INVALID_PARAM, "StackSize must be a JSON object");
  for (const auto& [key, value] : sizes.items()) {
    if (key != "simt_stack_size" && key != "simt_divergence_stack_size")
      refuse_unsupported(fmt::format("\"{}\" in the configuration file of aclInit", key));
    if (!value.is_number_unsigned() || value == 0 || value > INT32_MAX)
      throw Error(ACL_ERROR_INVALID_PARAM, "{} must be a positive number of bytes", key);
    (key == "simt_stack_size" ? stacks.thread : stacks.divergence) = (value.get<uint32_t>() + 127) / 128 * 128;
  }
  return stacks;
}

void configure(const nlohmann::json& configuration) {
  bool shared_messages = false;
  bool default_device = false;
  ascsim::machine::ThreadStacks stacks;
  for (const auto& [key, value] : configuration.items()) {
    if (value.empty()) continue;
    if (key == "err_msg_mode") {
      shared_messages = is_number(value, 1);
      if (!shared_messages && !is_number(value, 0)) throw Error(ACL_ERROR_INVALID_PARAM, "err_msg_mode must be 0 or 1");
    } else if (key == "defaultDevice") {
      default_device = value.contains("default_device") && is_number(value["default_device"], 0);
      if (!default_device) throw Error(ACL_ERROR_RT_INVALID_DEVICEID, "default_device must be 0, the only device");
    } else if (key == "StackSize") {
      stacks = read_stacks(value);
    } else {
      refuse_unsupported(fmt::format("\"{}\" in the configuration file of aclInit", key));
    }
  }
  device().set_thread_stacks(stacks);
  share_messages(shared_messages);
  device().assume_default_context(default_device);
}

// Drops one reference, or all, and returns how many are left.
uint64_t finalize(bool all) {
  note_clean_up();
  const std::scoped_lock lock(mutex);
  if (finalized) throw Error(ACL_ERROR_REPEAT_FINALIZE, "ACL is already finalised");
  references = all || references == 0 ? 0 : references - 1;
  finalized = references == 0;
  if (finalized) Stream::await_all();
  return references;
}

}  // namespace

aclError aclInit(const char* configPath) {
  return acl_call([&] {
    const std::scoped_lock lock(mutex);
    if (references == 0) configure(read_configuration(configPath));
    finalized = false;
    if (++references > 1) throw Error(ACL_ERROR_REPEAT_INITIALIZE, "ACL is already initialised");
  });
}

aclError aclFinalize() {
  return acl_call([] { finalize(true); });
}

aclError aclFinalizeReference(uint64_t* refCount) {
  return acl_call([&] {
    const uint64_t left = finalize(false);
    if (refCount != nullptr) *refCount = left;
  });
}

// Its one setting turns on checks of memory and of pipes, which are on anyway.
aclnnStatus aclnnInit(const char* configPath) {
  const aclError status = acl_call([&] {
    static std::atomic<bool> called = false;
    if (called.exchange(true)) warn_of_misuse("the process has already called it, and may do so only once");
    const nlohmann::json configuration = read_configuration(configPath);
    for (const auto& [key, value] : configuration.items()) {
      if (key != "op_debug_config" && !value.empty())
        refuse_unsupported(fmt::format("\"{}\" in the configuration file of aclnnInit", key));
    }
  });
  return status == ACL_SUCCESS ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID;
}

aclnnStatus aclnnFinalize() { return acl_call(note_clean_up); }
