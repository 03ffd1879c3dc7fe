// The ACL calls that allocate and free memory.
#include "acl/acl_rt.h"
#include "runtime/capture.h"
#include "runtime/device.h"
#include "runtime/errors.h"

using namespace ascsim::runtime;

namespace {

void allocate(void** address, size_t bytes, aclrtMemMallocPolicy policy, bool with_slack) {
  not_null(address, "devPtr");
  if (policy == ACL_MEM_ACCESS_USER_SPACE_READONLY) refuse_unsupported("ACL_MEM_ACCESS_USER_SPACE_READONLY");
  // 1 GB pages never get the slack.
  if (policy == ACL_MEM_MALLOC_HUGE1G_ONLY || policy == ACL_MEM_MALLOC_HUGE1G_ONLY_P2P) with_slack = false;
  const ascsim::chips::Model& model = device().model();
  *address =
      device().memory().allocate_device(bytes, with_slack ? model.architecture->malloc_slack : 0, model.global_memory);
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return acl_call([&] { allocate(devPtr, size, policy, true); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return acl_call([&] { allocate(devPtr, size, policy, false); });
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return acl_call([&] {
    if (policy > ACL_MEM_MALLOC_NORMAL_ONLY && policy != ACL_MEM_MALLOC_HUGE1G_ONLY) {
      throw Error(ACL_ERROR_INVALID_PARAM, "policy must be HUGE_FIRST, HUGE_ONLY, NORMAL_ONLY or HUGE1G_ONLY");
    }
    allocate(devPtr, size, policy, true);
  });
}

aclError aclrtFree(void* devPtr) {
  return acl_call([&] { device().memory().free_device(not_null(devPtr, "devPtr")); });
}

aclError aclrtFreeWithDevSync(void* devPtr) {
  return acl_call([&] {
    not_null(devPtr, "devPtr");
    forbid_if_any_captures();
    Stream::await_all();
    device().memory().free_device(devPtr);
  });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return acl_call([&] {
    not_null(hostPtr, "hostPtr");
    *hostPtr = device().memory().allocate_pinned(size);
  });
}

aclError aclrtFreeHost(void* hostPtr) {
  return acl_call([&] { device().memory().free_pinned(not_null(hostPtr, "hostPtr")); });
}

aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  return acl_call([&] {
    not_null(hostPtr, "hostPtr");
    forbid_if_any_captures();
    Stream::await_all();
    device().memory().free_pinned(hostPtr);
  });
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return acl_call([&] {
    not_null(free, "free");
    not_null(total, "total");
    if (attr > ACL_MEM_P2P_HUGE1G) throw Error(ACL_ERROR_INVALID_PARAM, "attr is no aclrtMemAttr");
    // These chips have only HBM. Assumed: every kind of page draws on all of it.
    const bool ddr = attr == ACL_DDR_MEM || attr == ACL_DDR_MEM_HUGE || attr == ACL_DDR_MEM_NORMAL ||
                     attr == ACL_DDR_MEM_P2P_HUGE || attr == ACL_DDR_MEM_P2P_NORMAL;
    const bool gigabyte_pages = attr == ACL_HBM_MEM_HUGE1G || attr == ACL_HBM_MEM_P2P_HUGE1G ||
                                attr == ACL_MEM_HUGE1G || attr == ACL_MEM_P2P_HUGE1G;
    const ascsim::chips::Model& model = device().model();
    const bool lacking = ddr || (gigabyte_pages && model.architecture->number == 3510);
    *total = lacking ? 0 : model.global_memory;
    *free = lacking ? 0 : *total - device().memory().device_bytes();
  });
}
