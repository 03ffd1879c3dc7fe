// Settings that are kept whole in the parameter registers which abi::Parameter leaves free.
#pragma once

#include <cstring>
#include <type_traits>

#include "ascsim/abi/parameters.h"
#include "isa/registers.h"

namespace ascsim::isa {

template <size_t first, size_t count>
struct PackedRegisters {
  static constexpr size_t end = first + count;
  static_assert(end <= std::tuple_size_v<decltype(Registers::parameters)>);

  static bool are_set(const Registers& registers) { return registers.parameters[first].has_value(); }

  template <class Settings>
  static void write(Registers& registers, const Settings& settings) {
    static_assert(std::is_trivially_copyable_v<Settings> && sizeof(Settings) <= sizeof(Words));
    Words words{};
    std::memcpy(words.data(), &settings, sizeof(settings));
    for (size_t i = 0; i < count; ++i) registers.parameters[first + i] = words[i];
  }

  // All zeros until they are written.
  template <class Settings>
  static Settings read(const Registers& registers) {
    Words words{};
    for (size_t i = 0; i < count; ++i) words[i] = registers.parameters[first + i].value_or(0);
    Settings settings;
    std::memcpy(&settings, words.data(), sizeof(settings));
    return settings;
  }

 private:
  using Words = std::array<uint64_t, count>;
};

using PixelRegisters = PackedRegisters<static_cast<size_t>(abi::Parameter::count), 6>;
using WatchRegisters = PackedRegisters<PixelRegisters::end, 3>;

}  // namespace ascsim::isa
