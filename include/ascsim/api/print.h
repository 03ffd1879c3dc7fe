// Packs the arguments of printf, assertions and dumps. The public names depend on macros, so they live in utils/debug/.
#pragma once

#include "ascsim/abi/debug.h"
#include "ascsim/api/types.h"

namespace ascsim::api {

template <class T>
inline constexpr abi::Space space_of_pointer = abi::Space::none;
template <class T, int space>
inline constexpr abi::Space space_of_pointer<__attribute__((address_space(space))) T*> = static_cast<abi::Space>(space);

template <class T>
__aicore__ inline abi::Value printable(T value) {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {reinterpret_cast<uint64_t>(value), abi::Type::none, space_of_pointer<T>};
  } else if constexpr (std::is_enum_v<T>) {
    return printable(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T>) {
    return {static_cast<uint64_t>(value), type_of<T>, abi::Space::none};
  } else {
    static_assert(type_of<T> != abi::Type::none && bits_of<T> >= 16, "printf takes numbers, strings and pointers");
    return {scalar_bits(value), type_of<T>, abi::Space::none};
  }
}

template <class... Args>
__aicore__ inline void print(Args... format_and_args) {
  const abi::Value values[] = {printable(format_and_args)...};
  abi::print(values, sizeof...(Args));
}

template <class... Args>
[[noreturn]] __aicore__ inline void fail_assertion(const char* condition, Args... format_and_args) {
  const abi::Value values[] = {printable(format_and_args)..., {}};
  abi::fail_assertion(condition, values, sizeof...(Args));
}

template <bool on, class T>
__aicore__ inline void dump(abi::Operand at, uint32_t label, uint32_t count, const uint32_t* shape = nullptr,
                            uint32_t rank = 0, const uint8_t* lanes = nullptr) {
  using namespace types;
  constexpr TypeSet common = boolean | s8 | u8 | s16 | u16 | f16 | bf16 | s32 | u32 | f32 | s64 | u64;
  ASCSIM_REQUIRE_TYPE("A dump", T, common, common | f8 | e8m0);
  if constexpr (on) abi::dump({at, type_of<T>, label, count, shape, rank, lanes});
}

}  // namespace ascsim::api

namespace AscendC {

[[noreturn]] __aicore__ inline void Trap() { ascsim::abi::fail(ascsim::abi::Fault::assertion, "stops the kernel"); }

}  // namespace AscendC
