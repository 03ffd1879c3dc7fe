// The ACL calls that choose, describe and wait for the device and its contexts.
#include "acl/acl_rt.h"
#include "runtime/device.h"
#include "runtime/errors.h"

using namespace ascsim;
using namespace ascsim::runtime;

namespace {

Device& device_numbered(int64_t id) {
  if (id != 0) throw Error(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device {}; ascsim has one, number 0", id);
  return device();
}

int64_t attribute(const chips::Model& model, aclrtDevAttr which) {
  const chips::Architecture& chip = *model.architecture;
  if (chip.number == 3510 ? which == ACL_DEV_ATTR_CUST_OP_PRIVILEGE
                          : which == ACL_DEV_ATTR_HD_CONNECT_TYPE || which == ACL_DEV_ATTR_DEVICE_FORM_FACTOR) {
    throw Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{} has no attribute {}", chip.name, static_cast<int>(which));
  }
  switch (which) {
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
      return model.ai_cpus;
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return model.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return model.vector_cores;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return static_cast<int64_t>(model.global_memory);
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return static_cast<int64_t>(model.l2);
    case ACL_DEV_ATTR_NPU_ARCH:
      return chip.number;
    case ACL_DEV_ATTR_WARP_SIZE:
      return chip.simt.warp_threads;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:  // documented as 0 without SIMT
      return chip.simt.warp_threads == 0 ? 0 : chip.usable_ub(true, true);
    case ACL_DEV_ATTR_MAX_GRID_DIM_X:
    case ACL_DEV_ATTR_MAX_GRID_DIM_Y:
    case ACL_DEV_ATTR_MAX_GRID_DIM_Z:
    case ACL_DEV_ATTR_MAX_BLOCK_PER_GRID:
      return chip.simt.grid_blocks;
    case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
    case ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK:
    case ACL_DEV_ATTR_MAX_BLOCK_DIM_X:
    case ACL_DEV_ATTR_MAX_BLOCK_DIM_Y:
    case ACL_DEV_ATTR_MAX_BLOCK_DIM_Z:
      return chip.simt.block_threads;
    case ACL_DEV_ATTR_PHY_CHIP_ID:
    case ACL_DEV_ATTR_IS_VIRTUAL:
      return 0;  // the first chip, and all of it
    case ACL_DEV_ATTR_SMP_ID:
    case ACL_DEV_ATTR_SUPER_POD_DEVICE_ID:
    case ACL_DEV_ATTR_SUPER_POD_SERVER_ID:
    case ACL_DEV_ATTR_SUPER_POD_ID:
    case ACL_DEV_ATTR_CUST_OP_PRIVILEGE:
    case ACL_DEV_ATTR_MAINBOARD_ID:
    case ACL_DEV_ATTR_HD_CONNECT_TYPE:
    case ACL_DEV_ATTR_DEVICE_FORM_FACTOR:
      refuse_unsupported(fmt::format("attribute {} of aclrtGetDeviceInfo", static_cast<int>(which)));
  }
  throw Error(ACL_ERROR_RT_PARAM_INVALID, "attr is {}, which is no aclrtDevAttr", static_cast<int>(which));
}

}  // namespace

aclError aclrtSetDevice(int32_t deviceId) {
  return acl_call([&] { device_numbered(deviceId).set(); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return acl_call([&] { device_numbered(deviceId).reset(false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return acl_call([&] { device_numbered(deviceId).reset(true); });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return acl_call([&] {
    not_null(deviceId, "deviceId");
    device().current_context();
    *deviceId = 0;
  });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return acl_call([&] { *not_null(count, "count") = 1; });
}

// The documentation's kernels use both the address and the word that it points to, so that word is the address.
aclError aclrtGetHardwareSyncAddr(void** addr) {
  return acl_call([&] {
    if (device().model().architecture->number == 3510)
      throw Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "dav-3510 has no such address, and its cores need none");
    static void* word = [] {
      device().machine().global_memory().adopt(static_cast<void*>(&word), sizeof word, true);
      return static_cast<void*>(&word);
    }();
    *not_null(addr, "addr") = word;
  });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return acl_call([&] { *not_null(value, "value") = attribute(device_numbered(deviceId).model(), attr); });
}

aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus) {
  return acl_call([&] {
    *not_null(deviceStatus, "deviceStatus") =
        device_numbered(deviceId).hang() ? ACL_RT_DEVICE_STATUS_ABNORMAL : ACL_RT_DEVICE_STATUS_NORMAL;
  });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return acl_call([&] { *not_null(runMode, "runMode") = ACL_HOST; });
}

// NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are string literals.
const char* aclrtGetSocName() { return device().model().name.data(); }

aclError aclrtSynchronizeDevice() {
  return acl_call([] { device().synchronize(); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return acl_call([&] { device().synchronize(Deadline(timeout)); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return acl_call([&] {
    not_null(context, "context");
    *context = device_numbered(deviceId).create_context();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return acl_call([&] { device().destroy_context(context); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return acl_call([&] { device().make_current(context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return acl_call([&] { *not_null(context, "context") = device().current_context(); });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return acl_call([&] { *not_null(stream, "stream") = device().default_stream(); });
}
