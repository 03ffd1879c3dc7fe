// The ACL calls that copy and fill memory.
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "acl/acl_rt.h"
#include "machine/location.h"
#include "runtime/call_site.h"
#include "runtime/capture.h"
#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/misuse.h"
#include "runtime/ordering.h"
#include "runtime/process.h"

using namespace ascsim;
using namespace ascsim::runtime;

namespace {

using events::Mode;
using Side = Memory::Side;
using Touches = std::vector<check::Touch>;

// Documented for aclrtMemcpy2dAsync.
constexpr size_t max_async_width = 5'000'000;
constexpr size_t max_async_height = size_t{5} * 1024 * 1024;

// Every call is done with pageable memory when it returns, so that cannot race.
void add_touch(Touches& touches, Mode mode, const Memory::Place& place, const void* address, size_t width,
               size_t pitch = 0, size_t height = 1) {
  if (place.side == Side::pageable) return;
  const auto begin = reinterpret_cast<uintptr_t>(address);
  const bool dense = height == 1 || pitch == width;
  touches.push_back(
      {.where = dense ? check::Stretch{begin, width * height} : check::Stretch{begin, width, pitch, height},
       .mode = mode});
}

// `height` rows of `width` bytes. A plain copy is one row.
struct Copy {
  void* dst;
  size_t dst_pitch;
  const void* src;
  size_t src_pitch;
  size_t width;
  size_t height;
  Memory::Place dst_place;
  Memory::Place src_place;
  const abi::Site* site = call_site();

  [[nodiscard]] bool pageable() const {
    return width != 0 && (dst_place.side == Side::pageable || src_place.side == Side::pageable);
  }

  [[nodiscard]] Touches touches() const {
    Touches touches;
    add_touch(touches, Mode::write, dst_place, dst, width, dst_pitch, height);
    add_touch(touches, Mode::read, src_place, src, width, src_pitch, height);
    return touches;
  }

  void operator()() const {
    if (width == 0) return;
    const report::Location where = machine::location(site);
    const bool dense = dst_pitch == width && src_pitch == width;
    for (size_t row = 0; row < (dense ? 1 : height); ++row) {
      void* to = static_cast<char*>(dst) + row * dst_pitch;
      const void* from = static_cast<const char*>(src) + row * src_pitch;
      const size_t bytes = dense ? width * height : width;
      std::memmove(to, from, bytes);
      for (const report::Finding& finding : device().memory().shadow().copy(to, from, bytes, where)) publish(finding);
    }
  }
};

bool is_mapped(const void* address) {
  const char* page = static_cast<const char*>(address) - reinterpret_cast<uintptr_t>(address) % getpagesize();
  return msync(const_cast<char*>(page), 1, MS_ASYNC) == 0 || errno != ENOMEM;
}

// Most programs ignore what a copy returns, and would be left with wrong values and no reason.
void warn(const std::string& problem, bool refused) {
  const abi::Site* site = call_site();
  publish({.severity = report::Severity::warning,
           .kind = report::Kind::out_of_bounds,
           .location = machine::location(site),
           .message = fmt::format("in {}, {}", site->call, problem),
           .notes = {{.message = refused ? "the call fails, and moves nothing"
                                         : "this stays inside the padding that aclrtMalloc adds"}}});
  if (refused) throw Error(ACL_ERROR_RT_PARAM_INVALID, "{}", problem);
}

// Finds the memory of an operand, and checks that it holds `bytes`. The address alone decides the side, as on the
// device; `named_device` only tells when a stray address is worth a system call.
Memory::Place reach(std::string_view role, Mode mode, const void* address, size_t bytes, bool named_device) {
  Memory::Place place = device().memory().locate(not_null(address, role));
  if (!place.allocation) {
    device().memory().refuse_freed(address, mode == Mode::read ? "reads" : "writes");
    if (named_device && !is_mapped(address)) {
      warn(fmt::format("{} is in no allocation; has it been freed?", role), true);
    }
    return place;
  }
  const machine::Allocation& allocation = *place.allocation;
  const uint64_t offset = reinterpret_cast<uintptr_t>(address) - allocation.begin;
  const bool refused = offset > allocation.padded_bytes || bytes > allocation.padded_bytes - offset;
  if (refused || (place.side == Side::device && offset + bytes > allocation.bytes)) {
    warn(fmt::format("{} covers {} bytes from byte {} of a {}-byte {} allocation", role, bytes, offset,
                     allocation.bytes, place.side == Side::device ? "device" : "host"),
         refused);
  }
  return place;
}

Memory::Place reach_to_write(std::string_view role, void* address, size_t bytes, bool named_device) {
  Memory::Place place = reach(role, Mode::write, address, bytes, named_device);
  if (place.allocation && place.allocation->read_only) {
    throw Error(ACL_ERROR_RT_PARAM_INVALID, "{} is a constant of device code", role);
  }
  return place;
}

size_t extent(size_t pitch, size_t width, size_t height) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(pitch, height - 1, &bytes) || __builtin_add_overflow(bytes, width, &bytes)) {
    throw Error(ACL_ERROR_INVALID_PARAM, "{} rows with a pitch of {} bytes exceed the address space", height, pitch);
  }
  return bytes;
}

bool is_to_device(aclrtMemcpyKind kind) { return kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_DEVICE_TO_HOST; }

bool is_from_device(aclrtMemcpyKind kind) {
  return kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_HOST_TO_DEVICE &&
         kind != ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
}

Copy place(Copy copy, aclrtMemcpyKind kind) {
  if (copy.width == 0) return copy;
  copy.dst_place = reach_to_write("dst", copy.dst, extent(copy.dst_pitch, copy.width, copy.height), is_to_device(kind));
  copy.src_place =
      reach("src", Mode::read, copy.src, extent(copy.src_pitch, copy.width, copy.height), is_from_device(kind));
  return copy;
}

void check_count(size_t count, std::string_view limit_name, size_t limit) {
  if (count > limit) throw Error(ACL_ERROR_INVALID_PARAM, "count is {}, but {} is only {}", count, limit_name, limit);
}

Copy plain_copy(void* dst, size_t dst_max, const void* src, size_t count, aclrtMemcpyKind kind) {
  check_count(count, "destMax", dst_max);
  return place({dst, count, src, count, count, 1}, kind);
}

void check_kind(aclrtMemcpyKind kind, aclrtMemcpyKind last) {
  if (const auto value = static_cast<int>(kind); value < ACL_MEMCPY_HOST_TO_DEVICE || value > last)
    throw Error(ACL_ERROR_INVALID_PARAM, "this call does not take kind {}", value);
}

// Only aclrtMemcpy is documented to go by the addresses alone.
Copy directed(Copy copy, aclrtMemcpyKind kind) {
  if (copy.width == 0 || kind == ACL_MEMCPY_DEFAULT) return copy;
  const bool from = copy.src_place.side == Side::device;
  const bool to = copy.dst_place.side == Side::device;
  if (from != is_from_device(kind) || to != is_to_device(kind)) {
    const auto name = [](bool on_device) { return on_device ? "device" : "host"; };
    warn_of_misuse(fmt::format("kind says {} to {}, but src is {} memory and dst is {} memory",
                               name(is_from_device(kind)), name(is_to_device(kind)), name(from), name(to)));
  }
  return copy;
}

Copy matrix_copy(const Copy& copy, aclrtMemcpyKind kind) {
  if (copy.width == 0 || copy.height == 0) return {};
  if (copy.width > copy.dst_pitch || copy.width > copy.src_pitch) {
    throw Error(ACL_ERROR_INVALID_PARAM, "width is {}, but dpitch is {} and spitch is {}", copy.width, copy.dst_pitch,
                copy.src_pitch);
  }
  return directed(place(copy, kind), kind);
}

template <class Transfer>
void perform(const Transfer& transfer) {
  forbid_immediate_transfer();
  note_call(host_stream, check::Operation::Kind::transfer, transfer.touches());
  transfer();
}

// With pageable memory, the call returns only when its task has run.
void push(const std::shared_ptr<Stream>& stream, Stream::Task task, Touches touches, bool pageable) {
  note_call(stream->id(), check::Operation::Kind::transfer, std::move(touches));
  const StreamClock clock = pageable ? clock_of(stream->id()) : StreamClock{};
  const Mark done{stream, stream->push(std::move(task)), clock};
  if (pageable) done.wait();
}

// `prepare` finds the transfer's memory. It runs again at each execution of a model, as the memory may be freed.
template <class Prepare>
void enqueue(aclrtStream handle, const char* type, const Prepare& prepare) {
  const auto transfer = prepare();
  const auto stream = device().own_stream(handle);
  if (transfer.pageable()) forbid_immediate_transfer(stream.get());
  const auto issue = [](const std::shared_ptr<Stream>& lane, const auto& ready) {
    push(lane, ready, ready.touches(), ready.pageable());
  };
  Work work{type, [=](const std::shared_ptr<Stream>& lane) { issue(lane, prepare()); }};
  if (!divert(*stream, work)) issue(stream, transfer);
}

// The source is read before the call returns, which does not wait for the stream.
void enqueue_staged(aclrtStream handle, Copy copy) {
  const auto stream = device().own_stream(handle);
  forbid_immediate_transfer(stream.get());
  Touches now;
  const Memory::Place source = std::exchange(copy.src_place, {});
  add_touch(now, Mode::read, source, copy.src, copy.width);
  note_call(host_stream, check::Operation::Kind::transfer, std::move(now));
  const auto* src = static_cast<const char*>(copy.src);
  auto task = [copy, staged = std::vector(src, src + copy.width)]() mutable {
    copy.src = staged.data();
    copy();
  };
  push(stream, std::move(task), copy.touches(), copy.dst_place.side == Side::pageable && copy.width != 0);
}

struct Fill {
  Fill(void* dst, size_t max_count, int32_t value, size_t count) : dst(dst), value(value), count(count) {
    check_count(count, "maxCount", max_count);
    if (count != 0) place = reach_to_write("devPtr", dst, count, true);
    if (pageable()) warn_of_misuse("devPtr is host memory that did not come from aclrtMallocHost");
  }

  [[nodiscard]] bool pageable() const { return count != 0 && place.side == Side::pageable; }

  [[nodiscard]] Touches touches() const {
    Touches touches;
    add_touch(touches, Mode::write, place, dst, count);
    return touches;
  }

  void operator()() const {
    if (count == 0) return;
    std::memset(dst, value, count);
    device().memory().shadow().fill(dst, count);
  }

  void* dst;
  int32_t value;
  size_t count;
  Memory::Place place;
};

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return acl_call([&] { perform(plain_copy(dst, destMax, src, count, kind)); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return acl_call([&] {
    if (kind == ACL_MEMCPY_HOST_TO_HOST) {
      throw Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the device cannot copy from host to host; use aclrtMemcpy");
    }
    check_kind(kind, ACL_MEMCPY_INTER_DEVICE_TO_DEVICE);
    const auto prepare = [=] { return directed(plain_copy(dst, destMax, src, count, kind), kind); };
    if (kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) {
      enqueue_staged(stream, prepare());
    } else {
      enqueue(stream, "MEMCPY_ASYNC", prepare);
    }
  });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return acl_call([&] {
    check_kind(kind, ACL_MEMCPY_DEVICE_TO_HOST);
    perform(matrix_copy({dst, dpitch, src, spitch, width, height}, kind));
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return acl_call([&] {
    check_kind(kind, ACL_MEMCPY_DEVICE_TO_DEVICE);
    if (width > max_async_width || height > max_async_height) {
      throw Error(ACL_ERROR_INVALID_PARAM, "width is {} and height is {}; the limits are {} and {}", width, height,
                  max_async_width, max_async_height);
    }
    enqueue(stream, "MEMCPY_ASYNC", [=] { return matrix_copy({dst, dpitch, src, spitch, width, height}, kind); });
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return acl_call([&] { perform(Fill(devPtr, maxCount, value, count)); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return acl_call([&] { enqueue(stream, "MEMSET_ASYNC", [=] { return Fill(devPtr, maxCount, value, count); }); });
}
