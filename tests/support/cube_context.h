// A stand-in for a cube core, on which unit tests run instructions.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <vector>

#include "isa/context.h"

namespace ascsim {

using Bytes = std::vector<uint8_t>;

constexpr uint32_t units(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit; }

// A cube core whose memories are full of random bytes.
class Cube final : public isa::Context {
 public:
  Cube(const char* chip, std::mt19937& random) {
    architecture_ = chips::find_model(chip)->architecture;
    for (size_t space = 0; space < abi::space_count; ++space) {
      memories_[space].resize(1 << 16);
      for (uint8_t& byte : memories_[space]) byte = random();
      bases_[space] = reinterpret_cast<uintptr_t>(memories_[space].data());
    }
  }

  Bytes& memory(abi::Space space) { return memories_[static_cast<size_t>(space)]; }

  uint32_t get(abi::Space space, uint64_t address, uint64_t index, uint32_t bits) {
    uint32_t word = 0;
    std::memcpy(&word, &memory(space).at(address + index * bits / 8), units(bits, 8));
    return bits == 32 ? word : word >> index * bits % 8 & ((1U << bits) - 1);
  }

  void set(abi::Space space, uint64_t address, uint64_t index, uint32_t bits, uint32_t value) {
    uint8_t* at = &memory(space).at(address + index * bits / 8);
    if (bits == 4) value = index % 2 == 0 ? (*at & 0xF0) | value : (*at & 0x0F) | value << 4;
    std::memcpy(at, &value, units(bits, 8));
  }

  std::byte* touch(const events::Access& access) override { return at(access.operand); }
  void warn(abi::Fault /*kind*/, std::string message) override { ADD_FAILURE() << message; }
  void truncate(std::string message, std::string /*fix*/) override { ADD_FAILURE() << message; }

 private:
  std::array<Bytes, abi::space_count> memories_;
};

}  // namespace ascsim
