// Reads, writes and draws elements of a type that is chosen at run time, as exact numbers.
#pragma once

#include <random>
#include <type_traits>

#include "support/device.h"
#include "support/numbers.h"

namespace test {

struct Element {
  uint32_t bits;
  bool is_signed;
  const RealFormat* format;  // null for an integer

  [[nodiscard]] Exact low() const { return is_signed ? -std::ldexp(Exact{1}, bits - 1) : 0; }
  [[nodiscard]] Exact high() const { return low() + std::ldexp(Exact{1}, bits) - 1; }

  // Places count bits from the start of the image.
  [[nodiscard]] uint64_t pattern(const Image& image, size_t place) const {
    uint64_t result = 0;
    std::memcpy(&result, &image.at(place / 8), (bits + 7) / 8);
    return result >> place % 8 & ~uint64_t{0} >> (64 - bits);
  }
  void put(Image& image, size_t place, uint64_t pattern) const {
    uint8_t& first = image.at(place / 8);
    const uint32_t part = ((1U << bits % 8) - 1) << place % 8;
    first = (first & ~part) | (pattern << place % 8 & part);
    std::memcpy(&first, &pattern, bits / 8);
  }
  [[nodiscard]] Exact value(const Image& image, size_t place) const {
    const uint64_t found = pattern(image, place);
    if (format != nullptr) return format->value(found);
    return found > high() ? found - std::ldexp(Exact{1}, bits) : found;
  }

  // An integer is clamped to its range, and a NaN gives it 0.
  [[nodiscard]] uint64_t encode(Exact value, Direction direction = Direction::rint) const {
    if (format != nullptr) return format->bits(value, direction);
    const Exact whole = std::isnan(value) ? 0 : std::clamp(to_whole(value, direction), low(), high());
    return whole < 0 ? -static_cast<uint64_t>(-whole) : static_cast<uint64_t>(whole);
  }

  // Stores what `want` should hold. Where that is a NaN, the one in `got` will do.
  void expect(Image& want, const Image& got, size_t place, uint64_t expected) const {
    const bool take = format != nullptr && format->same(pattern(got, place), expected);
    put(want, place, take ? pattern(got, place) : expected);
  }

  // Replaces three in four elements of a range of bytes with small numbers, ties, and special values.
  void season(Image& image, size_t begin, size_t end, std::mt19937& random) const {
    const Exact special[] = {0.0L, -0.0L, INFINITY, -INFINITY, NAN, 65504, 65520, 0x1p31L, -0x1p31L, 0x1p63L, 0.5L};
    for (size_t place = 8 * begin; place < 8 * end; place += bits) {
      const uint32_t kind = random() % 8;
      if (kind == 0) put(image, place, encode(special[random() % std::size(special)]));
      if (kind > 2) put(image, place, encode((static_cast<int>(random() % 41) - 20) * (kind > 5 ? 16.25L : 0.25L)));
    }
  }
};

template <class T>
constexpr Element element() {
  if (std::is_same_v<T, half>) return {16, true, &half_format};
  if (std::is_same_v<T, bfloat16_t>) return {16, true, &bfloat16_format};
  if (std::is_same_v<T, float>) return {32, true, &float_format};
  if (std::is_same_v<T, double>) return {64, true, &double_format};
  if (std::is_same_v<T, int4b_t>) return {4, true, nullptr};
  return {8 * sizeof(T), std::is_signed_v<T>, nullptr};
}

}  // namespace test
