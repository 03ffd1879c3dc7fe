// Maps C++ element types to abi::Type, and refuses at compile time what a chip's instruction lacks.
#pragma once

#include <type_traits>

#include "ascsim/abi/base.h"
#include "ascsim/api/formats.h"

namespace ascsim::api {

inline constexpr int arch = __ASCSIM_ARCH__;  // unlike __NPU_ARCH__, also known while compiling host code

template <class T>
constexpr abi::Type find_type() {
  using abi::Type;
  if constexpr (std::is_same_v<T, bool>) return Type::boolean;
  if constexpr (std::is_same_v<T, int4b_t> || std::is_same_v<T, int4x2_t>) return Type::s4;
  if constexpr (std::is_same_v<T, half>) return Type::f16;
  if constexpr (std::is_same_v<T, bfloat16_t>) return Type::bf16;
  if constexpr (std::is_same_v<T, float>) return Type::f32;
  if constexpr (std::is_same_v<T, double>) return Type::f64;
  if constexpr (std::is_same_v<T, fp8_e4m3fn_t>) return Type::e4m3;
  if constexpr (std::is_same_v<T, fp8_e5m2_t>) return Type::e5m2;
  if constexpr (std::is_same_v<T, hifloat8_t>) return Type::hif8;
  if constexpr (std::is_same_v<T, fp8_e8m0_t>) return Type::e8m0;
  if constexpr (std::is_same_v<T, fp4x2_e2m1_t>) return Type::e2m1;
  if constexpr (std::is_same_v<T, fp4x2_e1m2_t>) return Type::e1m2;
  if constexpr (std::is_same_v<T, complex32>) return Type::c32;
  if constexpr (std::is_same_v<T, complex64>) return Type::c64;
  if constexpr (std::is_integral_v<T>) {
    constexpr Type types[][2] = {
        {Type::u8, Type::s8}, {Type::u16, Type::s16}, {Type::u32, Type::s32}, {Type::u64, Type::s64}};
    return types[__builtin_ctz(sizeof(T))][std::is_signed_v<T>];
  }
  return Type::none;
}

template <class T>
inline constexpr abi::Type type_of = find_type<std::remove_cv_t<T>>();

template <class T>
inline constexpr uint32_t bits_of = abi::info(type_of<T>).bits == 4 ? 4 : 8 * sizeof(T);

template <size_t bytes>
using Unsigned = std::conditional_t<bytes <= 2, std::conditional_t<bytes == 1, uint8_t, uint16_t>,
                                    std::conditional_t<bytes == 4, uint32_t, uint64_t>>;

// The bit pattern of a scalar, which is how descriptors carry one.
template <class T>
__aicore__ inline uint64_t scalar_bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
__aicore__ inline T scalar_from_bits(uint64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof(T));
  return value;
}

// A set of element types, one bit for each abi::Type. API tables write them as `s16 | f16`.
using TypeSet = uint64_t;

constexpr TypeSet set_of(abi::Type type) { return type == abi::Type::none ? 0 : TypeSet{1} << static_cast<int>(type); }

namespace types {
inline constexpr TypeSet absent = 0;  // the chip lacks the function
inline constexpr TypeSet boolean = set_of(abi::Type::boolean), s4 = set_of(abi::Type::s4);
inline constexpr TypeSet s8 = set_of(abi::Type::s8), u8 = set_of(abi::Type::u8);
inline constexpr TypeSet s16 = set_of(abi::Type::s16), u16 = set_of(abi::Type::u16);
inline constexpr TypeSet s32 = set_of(abi::Type::s32), u32 = set_of(abi::Type::u32);
inline constexpr TypeSet s64 = set_of(abi::Type::s64), u64 = set_of(abi::Type::u64);
inline constexpr TypeSet f16 = set_of(abi::Type::f16), bf16 = set_of(abi::Type::bf16);
inline constexpr TypeSet f32 = set_of(abi::Type::f32), f64 = set_of(abi::Type::f64);
inline constexpr TypeSet e4m3 = set_of(abi::Type::e4m3), e5m2 = set_of(abi::Type::e5m2);
inline constexpr TypeSet hif8 = set_of(abi::Type::hif8), e8m0 = set_of(abi::Type::e8m0);
inline constexpr TypeSet e2m1 = set_of(abi::Type::e2m1), e1m2 = set_of(abi::Type::e1m2);
inline constexpr TypeSet c32 = set_of(abi::Type::c32), c64 = set_of(abi::Type::c64);
inline constexpr TypeSet f8 = e4m3 | e5m2 | hif8, f4 = e2m1 | e1m2;
inline constexpr TypeSet b8 = s8 | u8, b16 = s16 | u16 | f16 | bf16, b32 = s32 | u32 | f32, b64 = s64 | u64 | f64;
}  // namespace types

// Text built at compile time, for static_assert.
class Message {
 public:
  constexpr Message& operator<<(const char* text) {
    while (*text != '\0') text_[size_++] = *text++;
    return *this;
  }
  constexpr Message& operator<<(abi::Type type) { return *this << abi::info(type).name; }
  [[nodiscard]] constexpr const char* data() const { return text_; }
  [[nodiscard]] constexpr size_t size() const { return size_; }

 private:
  char text_[512] = {};
  size_t size_ = 0;
};

inline constexpr const char* arch_name = arch == 2201 ? "dav-2201" : "dav-3510";
inline constexpr const char* other_arch_name = arch == 2201 ? "dav-3510" : "dav-2201";

// The types that one function takes on each chip.
struct Support {
  TypeSet on_2201;
  TypeSet on_3510;

  [[nodiscard]] constexpr TypeSet here() const { return arch == 2201 ? on_2201 : on_3510; }
  [[nodiscard]] constexpr bool takes(abi::Type type) const { return (here() & set_of(type)) != 0; }

  [[nodiscard]] constexpr Message refusal(const char* name, abi::Type type) const {
    Message message;
    if (here() == types::absent) return message << arch_name << " has no " << name << "; it needs " << other_arch_name;
    message << name << " does not take " << type << " on " << arch_name;
    const char* separator = "; it takes ";
    for (TypeSet rest = here(); rest != 0; rest &= rest - 1) {
      message << separator << static_cast<abi::Type>(__builtin_ctzll(rest));
      separator = ", ";
    }
    if (((on_2201 | on_3510) & set_of(type)) != 0) message << "; " << type << " needs " << other_arch_name;
    return message;
  }
};

// False, but only once the template that names it is instantiated.
template <class...>
inline constexpr bool never = false;

}  // namespace ascsim::api

// The compiler moves a failed static_assert of these headers to the user's line, and prints its message alone.
#define ASCSIM_REQUIRE_TYPE(name, T, on_2201, on_3510)                                                         \
  do {                                                                                                         \
    using namespace ::ascsim::api::types;                                                                      \
    constexpr ::ascsim::api::Support support{on_2201, on_3510};                                                \
    static_assert(support.takes(::ascsim::api::type_of<T>), support.refusal(name, ::ascsim::api::type_of<T>)); \
  } while (false)

// Refuses documented Ascend C that ascsim lacks. The tag makes the compiler exit with status 69.
#define ASCSIM_UNSUPPORTED_IF(condition, what) \
  static_assert(!(condition), "ascsim does not support " what " [unsupported]")
