// The ACL calls that manage streams.
#include "acl/acl_rt.h"
#include "runtime/capture.h"
#include "runtime/device.h"
#include "runtime/errors.h"

using namespace ascsim::runtime;

namespace {

void create(aclrtStream* stream, uint32_t flags) {
  not_null(stream, "stream");
  if ((flags & (ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY)) != 0) {
    refuse_unsupported("streams with ACL_STREAM_PERSISTENT, ACL_STREAM_CPU_SCHEDULE or ACL_STREAM_DEVICE_USE_ONLY");
  }
  // Documented: other values give a plain stream.
  *stream = device().create_stream(flags & (ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE));
}

Mark end_of(aclrtStream handle) {
  const auto stream = device().stream(handle);
  forbid_if_capturing(*stream);
  return Mark::end_of(stream);
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return acl_call([&] { create(stream, 0); });
}

// These chips reserve the priority, and do not use it.
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flag) {
  return acl_call([&] { create(stream, flag); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return acl_call([&] { device().destroy_stream(stream, false); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return acl_call([&] { device().destroy_stream(stream, true); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return acl_call([&] { end_of(stream).synchronize(); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return acl_call([&] { end_of(stream).synchronize(Deadline(timeout)); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return acl_call([&] {
    *not_null(status, "status") = end_of(stream).query() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return acl_call([&] { *not_null(streamId, "streamId") = device().stream(stream)->id(); });
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return acl_call([&] { *not_null(flags, "flags") = device().stream(stream)->flags(); });
}
