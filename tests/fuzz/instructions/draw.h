// Turns a fuzzer's bytes into the fields of descriptors. Most draws are what a kernel might pass, and some are
// anything.
#pragma once

#include <bit>
#include <concepts>
#include <initializer_list>
#include <string_view>

#include "ascsim/abi/convert.h"
#include "watched_core.h"

namespace ascsim::fuzz {

// Values of an enumeration, written as the API's tables write them: `f16 | f32`.
template <class Enum>
struct Set {
  constexpr Set() = default;
  constexpr Set(Enum member) : bits(uint64_t{1} << static_cast<int>(member)) {}
  friend constexpr Set operator|(Set a, Set b) {
    a.bits |= b.bits;
    return a;
  }

  uint64_t bits = 0;
};
using Types = Set<abi::Type>;
using Rounds = Set<abi::Round>;
constexpr Types operator|(abi::Type a, abi::Type b) { return Types(a) | b; }
constexpr Rounds operator|(abi::Round a, abi::Round b) { return Rounds(a) | b; }

// The API would refuse the call at compile time.
struct Impossible {};

// Once the bytes run out, all draws are 0.
class Draw {
 public:
  Draw(std::string_view bytes, const WatchedCore& core) : bytes_(bytes), core_(core) {}

  [[nodiscard]] bool done() const { return bytes_.empty(); }

  uint32_t below(uint32_t end) { return byte() % end; }
  bool rarely() { return byte() >= 240; }

  // Any integer field takes `in`. A list in braces draws from left to right.
  template <std::integral T>
  operator T() {
    return static_cast<T>(std::same_as<T, bool> ? below(2) : number());
  }

  // For calls with so many rules that few would keep them all: a small multiple of `unit`, or rarely anything.
  template <std::integral T>
  T usually(uint32_t least, uint32_t most, uint32_t unit = 1) {
    const T any = *this, usual = (least + below(most - least + 1)) * unit;
    return rarely() ? any : usual;
  }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }

  template <class Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(below(static_cast<uint32_t>(last) + 1));
  }

  template <class T>
  [[nodiscard]] T for_chip(T on_2201, T on_3510) const {
    return core_.architecture().number == 2201 ? on_2201 : on_3510;
  }

  void only_on(int architecture) const {
    if (core_.architecture().number != architecture) throw Impossible{};
  }

  abi::Type type(Types on_2201, Types on_3510) {
    uint64_t bits = for_chip(on_2201, on_3510).bits;
    if (bits == 0) throw Impossible{};
    for (uint32_t skipped = below(std::popcount(bits)); skipped > 0; --skipped) bits &= bits - 1;
    return static_cast<abi::Type>(std::countr_zero(bits));
  }

  uint32_t element_bytes(uint32_t least = 1, uint32_t most = 8) { return least << below(std::bit_width(most / least)); }

  // A tensor is in Global Memory or on the chip by its type. Which memory of the chip is up to the user.
  abi::Operand at(abi::Space space) {
    using enum abi::Space;
    if (rarely()) space = space == gm ? none : one_of({none, ub, l1, l0a, l0b, l0c, bias, fixpipe});
    const uint64_t size = core_.size(space), kind = below(16), amount = number();
    const uint64_t offset = kind < 12    ? amount * 4096 % std::max<uint64_t>(size, 1)
                            : kind == 12 ? amount * abi::block_bytes
                            : kind == 13 ? size - amount * abi::block_bytes
                            : kind == 14 ? size - amount * 512
                                         : amount;
    return {core_.first_address(space) + offset, {}, space};
  }
  abi::Operand at(std::initializer_list<abi::Space> spaces) { return at(one_of(spaces)); }
  abi::Operand ub() { return at(abi::Space::ub); }

  abi::VectorOperand vector() {
    const abi::VectorOperand strided{ub(), *this, *this};
    return below(2) == 0 ? abi::VectorOperand{strided.at} : strided;
  }

  abi::Lanes lanes() { return {*this, *this, *this, up_to(abi::Lanes::Form::preset)}; }

 private:
  uint8_t byte() {
    if (done()) return 0;
    const uint8_t first = bytes_.front();
    bytes_.remove_prefix(1);
    return first;
  }

  // It always takes two bytes, so that changing one field leaves the others.
  uint64_t number() {
    const uint64_t form = byte(), value = byte(), variant = form / 16;
    if (form % 16 < 7) return value % 9;
    if (form % 16 < 9) return value;
    if (form % 16 < 11) return value % 16 * 16;
    if (form % 16 == 11) return value * 32;
    if (form % 16 == 12) return (uint64_t{1} << value % 64) + variant % 3 - 1;
    if (form % 16 == 13) return -value;
    return form % 16 == 14 ? value << 4 * variant : (value << 4 | variant) * 0x9E3779B97F4A7C15;
  }

  std::string_view bytes_;
  const WatchedCore& core_;
};

// Each draws one call of its kind, which issues instructions or sets a register.
void vector_call(Draw& in, WatchedCore& core);
void copy_call(Draw& in, WatchedCore& core);
void cube_call(Draw& in, WatchedCore& core);
void register_call(Draw& in, WatchedCore& core);

using Call = void (*)(Draw& in, WatchedCore& core);

}  // namespace ascsim::fuzz
