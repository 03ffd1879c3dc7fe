// The vector function that a core is running: its place on the vector pipe, and its way to memory and to the checks.
#pragma once

#include <tuple>
#include <vector>

#include "events/registers.h"
#include "isa/register_port.h"

namespace ascsim::machine {

class Core;

class VectorFunction final : public isa::RegisterPort {
 public:
  explicit VectorFunction(Core& core);

  // Called as each block starts.
  void reset();

  void call(void (*body)(void*), void* arguments, uint32_t bytes);
  void begin();
  void end();
  void point_into(uint64_t origin) { origin_ = origin; }
  void barrier(uint8_t before, uint8_t after);

  [[nodiscard]] bool running() const { return depth_ != 0; }
  [[nodiscard]] bool queued() const { return queued_; }  // the scalar unit has gone on since it made the call

  // Null unless the function is running, and nobody watches or times it.
  [[nodiscard]] const isa::RegisterShortcuts* direct_shortcuts() const { return direct_shortcuts_; }

  // The function's own scalar code runs on the vector pipe too.
  void report_scalar(const events::Access& access);

  void load(uint64_t address, uint32_t size, isa::Cargo& cargo, uint32_t offset, bool may_overrun) override;
  void store(uint64_t address, uint32_t size, const isa::Cargo& cargo, uint32_t offset) override;
  uint8_t mixed(uint8_t mark) override;
  void steers(uint8_t mark) override { request(events::MarkRequest::Kind::steers, mark); }
  void holds_back(const abi::Unaligned* state, uint32_t bytes) override;

 private:
  struct HeldBack {
    const abi::Unaligned* state;
    uint32_t bytes;
    const abi::Site* site;
  };

  const uint8_t* unwritten_marks() override;
  uint8_t request(events::MarkRequest::Kind kind, uint8_t mark = 0);
  events::Access access_at(events::Mode mode, uint64_t address, uint32_t size);
  [[nodiscard]] bool spills_harmlessly(const events::Access& access) const;
  void report(events::RegisterAccess& event);
  void check_load(uint64_t address, uint32_t size, isa::Cargo& cargo, uint32_t offset, bool may_overrun);
  void check_and_store(uint64_t address, uint32_t size, const isa::Cargo& cargo, uint32_t offset);

  Core& core_;
  const isa::RegisterShortcuts* direct_shortcuts_ = nullptr;
  uint32_t depth_ = 0;
  bool queued_ = false;
  uint64_t control_ = 0;  // that the planned calculations are for
  uint64_t origin_ = 0;
  uint64_t stored_end_ = 0;  // with checks off, the machine need not hear of a store below this
  std::vector<HeldBack> held_back_;
  std::array<abi::Buffer, 4> buffers_{};  // the last that accesses fell in
  uint32_t buffer_count_ = 0;
  isa::Plane unwritten_{};
  uint64_t unwritten_call_ = 0;
  std::tuple<uint64_t, uint8_t, uint8_t> last_mix_{};  // the call, and the mark before and after
};

}  // namespace ascsim::machine
