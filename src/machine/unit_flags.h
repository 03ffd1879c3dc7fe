// The flags that unitFlag keeps for L0C, with which Mmad and Fixpipe wait for each other.
#pragma once

#include <bitset>
#include <optional>
#include <string>

#include <fmt/core.h>

#include "events/access.h"

namespace ascsim::machine {

class UnitFlags {
 public:
  // Documented: each 512 bytes have a flag. Assumed: the chip reads and writes whole fractals, which have two.
  static constexpr uint64_t unit_bytes = 1024;

  void reset() { set_.reset(); }

  // The address of the first unit for which the access has to wait.
  [[nodiscard]] std::optional<uint64_t> obstacle(const events::Access& access) const {
    const Units wrong = units_of(access) & (access.mode == events::Mode::read ? ~set_ : set_);
    if (wrong.none()) return std::nullopt;
    size_t unit = 0;
    while (!wrong[unit]) ++unit;
    return unit * unit_bytes;
  }

  void pass(const events::Access& access) {
    if (access.handshake != events::Handshake::flip) return;
    set_ = access.mode == events::Mode::read ? set_ & ~units_of(access) : set_ | units_of(access);
  }

  [[nodiscard]] std::string describe(const events::Access& access) const {
    return fmt::format("for the unit flag of L0C at byte {}, which only {} with unitFlag = 3 can change",
                       obstacle(access).value_or(0), access.mode == events::Mode::read ? "an Mmad" : "a Fixpipe");
  }

 private:
  using Units = std::bitset<256>;  // enough for the largest L0C

  static Units units_of(const events::Access& access) {
    Units units;
    access.footprint.for_each_run([&](uint64_t offset, uint64_t bytes, uint64_t /*packed*/) {
      const uint64_t begin = access.operand.address + offset;
      for (uint64_t unit = begin / unit_bytes; unit * unit_bytes < begin + bytes; ++unit) units.set(unit);
    });
    return units;
  }

  Units set_;
};

}  // namespace ascsim::machine
