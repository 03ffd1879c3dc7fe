// What an instruction on registers sees of its core, and the steps that all of them share.
#pragma once

#include <array>
#include <initializer_list>

#include "ascsim/abi/registers.h"
#include "isa/register_plans.h"
#include "isa/register_shortcuts.h"

namespace ascsim::isa {

using abi::Register;
using abi::register_bytes;

struct alignas(64) Plane : std::array<uint8_t, register_bytes> {};

// Bytes on their way to or from memory.
struct Cargo {
  uint8_t* bytes;
  uint8_t* marks;
  const void* carrier;  // the user's register
  uint64_t newest_load = 0;
  bool marked = false;
};

class RegisterPort {
 public:
  RegisterPort(const RegisterPort&) = delete;
  RegisterPort& operator=(const RegisterPort&) = delete;

  [[nodiscard]] Context& context() const { return context_; }

  // Null if all are defined, or nobody asks.
  const uint8_t* marks(const Register* source) {
    if (source == nullptr || source->state == Register::State::defined || !watched_) return nullptr;
    return source->state == Register::State::marked ? source->marks : unwritten_marks();
  }
  [[nodiscard]] bool watched() const { return watched_; }

  // `size` bytes of the Unified Buffer, from `offset` in the cargo on. A load writes all of their marks or none, and
  // with `may_overrun` it can go past the end of a buffer, where it finds undefined bytes.
  virtual void load(uint64_t address, uint32_t size, Cargo& cargo, uint32_t offset, bool may_overrun) = 0;
  virtual void store(uint64_t address, uint32_t size, const Cargo& cargo, uint32_t offset) = 0;

  virtual uint8_t mixed(uint8_t mark) = 0;
  virtual void steers(uint8_t mark) = 0;

  // An unaligned store has left this many bytes in its register.
  virtual void holds_back(const abi::Unaligned* state, uint32_t bytes) = 0;

  RegisterPlans plans;
  const RegisterShortcuts* shortcuts = nullptr;
  int64_t squeezed_total = 0;  // AR
  uint32_t squeezed_last = 0;

 protected:
  explicit RegisterPort(Context& context) : context_(context) {}
  ~RegisterPort() = default;
  virtual const uint8_t* unwritten_marks() = 0;

  bool watched_ = false;

 private:
  Context& context_;
};

inline std::byte* raw(uint8_t* bytes) { return reinterpret_cast<std::byte*>(bytes); }
inline const std::byte* raw(const uint8_t* bytes) { return reinterpret_cast<const std::byte*>(bytes); }

inline bool is_on(const Register* mask, size_t byte) { return mask == nullptr || (mask->bytes[byte] & 1) != 0; }
inline bool all_on(const Register* mask, uint32_t lane_bytes) {
  return mask == nullptr || (mask->full & lane_bytes) != 0;
}

// Calls visit(T{}) with the unsigned type of that size.
template <class Visit>
void with_lane_type(uint32_t bytes, Visit visit) {
  if (bytes == 1) return visit(uint8_t{});
  if (bytes == 2) return visit(uint16_t{});
  return bytes == 4 ? visit(uint32_t{}) : visit(uint64_t{});
}

using Sources = std::initializer_list<const Register*>;

inline uint64_t newest_load(Sources sources) {
  uint64_t newest = 0;
  for (const Register* source : sources) newest = source == nullptr ? newest : std::max(newest, source->newest_load);
  return newest;
}

// Gathers the marks of what goes into one result.
class Blend {
 public:
  void add(const uint8_t* marks, size_t first, size_t count);
  uint8_t result(RegisterPort& port) const { return mark_ != 0 && has_defined_ ? port.mixed(mark_) : mark_; }

 private:
  uint8_t mark_ = 0;
  bool has_defined_ = false;
};

// What an instruction has computed for all lanes.
struct Outcome {
  const uint8_t* bytes;
  const uint8_t* marks;  // null: all are defined
  uint64_t newest_load;
};

// The marks of lanes that each depend on the same lane of the sources, in `room`; or null.
const uint8_t* lanewise_marks(RegisterPort& port, Sources sources, uint32_t lane_bytes, Plane& room);

// Writes the lanes that are on. The others come from `rest`, or become 0 if that is null.
void commit(RegisterPort& port, Register& dst, Outcome outcome, uint32_t lane_bytes = 1, const Register* mask = nullptr,
            const Register* rest = nullptr);

// Completes a register that is a mask.
void settle_mask(Register& mask);

void execute(const abi::RegisterArithmetic& arithmetic, RegisterPort& port);
void execute(const abi::RegisterLogic& logic, RegisterPort& port);
void execute(const abi::RegisterWideArithmetic& arithmetic, RegisterPort& port);
void execute(const abi::RegisterCompare& compare, RegisterPort& port);
void execute(const abi::RegisterCast& cast, RegisterPort& port);
void execute(const abi::RegisterReduce& reduce, RegisterPort& port);
void execute(const abi::RegisterHistogram& histogram, RegisterPort& port);
void execute(const abi::RegisterShuffle& shuffle, RegisterPort& port);
void execute(const abi::RegisterFill& fill, RegisterPort& port);
void execute(const abi::RegisterLoad& load, RegisterPort& port);
void execute(const abi::RegisterStore& store, RegisterPort& port);
void execute(const abi::UnalignedLoad& load, RegisterPort& port);
void execute(const abi::UnalignedStore& store, RegisterPort& port);

}  // namespace ascsim::isa
