// The ACL calls that build a list of arguments, and the matching of such a list to a kernel's parameters.
#include "runtime/arguments.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "numeric/units.h"
#include "report/location_of.h"
#include "runtime/launch.h"
#include "runtime/process.h"

namespace ascsim::runtime {
namespace {

using numeric::round_up;

// Documented.
constexpr size_t max_values = 128;
constexpr size_t value_alignment = 8;

constexpr size_t max_lists = 65536;  // nothing destroys a list, so the oldest must give way
constexpr size_t handle_bytes = 64;  // any size does: only the address of the program's memory is used

struct Value {
  aclrtParamHandle handle;
  std::vector<std::byte> bytes;
  bool placeholder;
  std::vector<std::byte> data{};  // of a placeholder, once the program has asked for it
};

struct List {
  size_t capacity;
  size_t used = 0;
  std::vector<Value> values{};
  bool finalized = false;
  bool complete = false;  // nothing more can be appended

  void reserve(size_t bytes) {
    if (bytes == 0) throw Error(ACL_ERROR_INVALID_PARAM, "the size is 0");
    if (bytes > capacity - used || round_up(bytes, value_alignment) > capacity - used) {
      throw Error(ACL_ERROR_RT_PARAM_INVALID, "{} bytes do not fit in the list, where {} of {} are in use", bytes, used,
                  capacity);
    }
    used += round_up(bytes, value_alignment);
  }

  aclrtParamHandle append(const void* value, size_t bytes, bool placeholder) {
    if (complete)
      throw Error(ACL_ERROR_RT_PARAM_INVALID,
                  "the list is finalized, or has a placeholder's buffer after its arguments");
    if (values.size() == max_values) throw Error(ACL_ERROR_RT_PARAM_INVALID, "a list takes {} arguments", max_values);
    reserve(bytes);
    const auto* first = static_cast<const std::byte*>(value);
    return values.emplace_back(new_handle(), std::vector(first, first + bytes), placeholder).handle;
  }

  Value& at(aclrtParamHandle handle, bool placeholder) {
    const auto found = std::ranges::find(values, not_null(handle, "paramHandle"), &Value::handle);
    if (found == values.end()) throw Error(ACL_ERROR_RT_INVALID_HANDLE, "paramHandle is not of this list");
    if (found->placeholder != placeholder)
      throw Error(ACL_ERROR_RT_PARAM_INVALID, "the argument is {}a placeholder", placeholder ? "not " : "");
    return *found;
  }
};

struct Lists {
  std::mutex mutex;
  std::map<aclrtArgsHandle, List> by_handle;
  std::deque<aclrtArgsHandle> by_age;
};

Lists& lists() {
  static auto& only = *new Lists;  // outlives static destructors
  return only;
}

void open_list(aclrtArgsHandle handle, size_t capacity) {
  const std::scoped_lock lock(lists().mutex);
  if (lists().by_handle.insert_or_assign(handle, List{capacity}).second) lists().by_age.push_back(handle);
  if (lists().by_age.size() <= max_lists) return;
  lists().by_handle.erase(lists().by_age.front());
  lists().by_age.pop_front();
}

template <class Body>
auto with_list(aclrtArgsHandle handle, const Body& body) {
  const std::scoped_lock lock(lists().mutex);
  const auto found = lists().by_handle.find(not_null(handle, "argsHandle"));
  if (found != lists().by_handle.end()) return body(found->second);
  throw Error(ACL_ERROR_RT_INVALID_HANDLE, "argsHandle is none of the latest {} lists that were initialised",
              max_lists);
}

// One value for each parameter is the documented way. In any other list, a value may cover several parameters, and
// the next value starts at the first that is left.
Arguments lay_out(const List& list, const Function& function) {
  if (!list.finalized) throw Error(ACL_ERROR_RT_PARAM_INVALID, "call aclrtKernelArgsFinalize after the last change");
  const auto places = function.places();
  const bool one_to_one = list.values.size() == places.size();
  Arguments result{std::vector<std::byte>(function.argument_bytes())};
  std::vector<std::span<const std::byte>> buffers;  // by placeholder
  size_t next = 0;
  for (const Value& value : list.values) {
    if (next == places.size()) break;  // the kernel reads no more
    const size_t offset = places[next].offset;
    const size_t bytes = std::min(value.bytes.size(), one_to_one ? places[next].bytes : result.bytes.size() - offset);
    for (; next < places.size() && places[next].offset < offset + bytes; ++next) {
      if (places[next].offset + places[next].bytes <= offset + bytes) continue;
      refuse_arguments(function, fmt::format("is given {} bytes for its parameter {}, which has {}",
                                             offset + bytes - places[next].offset, next + 1, places[next].bytes));
    }
    std::memcpy(&result.bytes[offset], value.bytes.data(), bytes);
    if (value.data.empty()) continue;
    buffers.emplace_back(value.data);
    if (bytes < sizeof(void*))
      refuse_arguments(function, fmt::format("is given a placeholder for its parameter {}, which is no pointer", next));
    result.placeholders.push_back({static_cast<uint32_t>(offset)});
  }
  if (next != places.size())
    refuse_arguments(function, fmt::format("is given arguments for {} of its {} parameters", next, places.size()));

  for (size_t i = 0; i < buffers.size(); ++i) {
    result.bytes.resize(round_up(result.bytes.size(), abi::block_bytes));
    result.placeholders[i].dataOffset = static_cast<uint32_t>(result.bytes.size());
    result.bytes.insert(result.bytes.end(), buffers[i].begin(), buffers[i].end());
  }
  return result;
}

}  // namespace

Arguments listed_arguments(aclrtArgsHandle handle, const Function& function) {
  return with_list(handle, [&](const List& list) { return lay_out(list, function); });
}

void refuse_arguments(const Function& function, const std::string& problem) {
  const abi::Site* site = call_site();
  const std::string message = fmt::format("in {}, kernel {} {}", site->call, function.kernel.name, problem);
  publish({.kind = report::Kind::bad_parameter,
           .location = report::location(site),
           .message = message,
           .notes = {{report::location(function.kernel.site), "the kernel is declared here"}}});
  throw Error(ACL_ERROR_RT_PARAM_INVALID, "{}", message);
}

}  // namespace ascsim::runtime

using namespace ascsim::runtime;

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle) {
  return acl_call([&] {
    functions().at(funcHandle);
    open_list(*not_null(argsHandle, "argsHandle") = new_handle(), most_argument_bytes);
  });
}

aclError aclrtKernelArgsInitByUserMem(aclrtFuncHandle funcHandle, aclrtArgsHandle argsHandle, void* userHostMem,
                                      size_t actualArgsSize) {
  return acl_call([&] {
    functions().at(funcHandle);
    not_null(userHostMem, "userHostMem");
    open_list(not_null(argsHandle, "argsHandle"), std::min<size_t>(actualArgsSize, most_argument_bytes));
  });
}

aclError aclrtKernelArgsGetMemSize(aclrtFuncHandle funcHandle, size_t userArgsSize, size_t* actualArgsSize) {
  return acl_call([&] {
    const size_t parameters = functions().at(funcHandle)->places().size();
    if (userArgsSize > most_argument_bytes)
      throw Error(ACL_ERROR_INVALID_PARAM, "userArgsSize is {}, and ascsim takes 64 MB", userArgsSize);
    // With room for the padding of each value and of each placeholder's data, which the program may have left out.
    *not_null(actualArgsSize, "actualArgsSize") =
        round_up(userArgsSize, value_alignment) + (parameters + 1) * value_alignment;
  });
}

aclError aclrtKernelArgsGetHandleMemSize(aclrtFuncHandle funcHandle, size_t* memSize) {
  return acl_call([&] {
    functions().at(funcHandle);
    *not_null(memSize, "memSize") = handle_bytes;
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                               aclrtParamHandle* paramHandle) {
  return acl_call([&] {
    not_null(paramHandle, "paramHandle");
    with_list(argsHandle, [&](List& list) { *paramHandle = list.append(not_null(param, "param"), paramSize, false); });
  });
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle* paramHandle) {
  return acl_call([&] {
    not_null(paramHandle, "paramHandle");
    const uint64_t no_address = 0;
    with_list(argsHandle, [&](List& list) { *paramHandle = list.append(&no_address, sizeof no_address, true); });
  });
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, size_t dataSize,
                                             void** bufferAddr) {
  return acl_call([&] {
    not_null(bufferAddr, "bufferAddr");
    with_list(argsHandle, [&](List& list) {
      auto& data = list.at(paramHandle, true).data;
      if (data.empty()) {
        list.reserve(dataSize);
        data.resize(dataSize);
        list.complete = true;
      }
      if (dataSize > data.size())
        throw Error(ACL_ERROR_RT_PARAM_INVALID, "the placeholder already has a buffer of {} bytes", data.size());
      *bufferAddr = data.data();
    });
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void* param,
                                   size_t paramSize) {
  return acl_call([&] {
    with_list(argsHandle, [&](List& list) {
      std::vector<std::byte>& bytes = list.at(paramHandle, false).bytes;
      if (paramSize != bytes.size())
        throw Error(ACL_ERROR_RT_PARAM_INVALID, "paramSize is {}, and the argument has {} bytes", paramSize,
                    bytes.size());
      std::memcpy(bytes.data(), not_null(param, "param"), paramSize);
      list.finalized = false;
    });
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return acl_call([&] { with_list(argsHandle, [](List& list) { list.finalized = list.complete = true; }); });
}
