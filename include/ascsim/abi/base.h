// The vocabulary that every descriptor and entry point shares.
#pragma once

#include <cstddef>
#include <cstdint>

// ASCSIM_EXPORT marks what the shipped library exports; ASCSIM_ENTRY, the part of that which kernels call.
#define ASCSIM_EXPORT __attribute__((visibility("default")))
#ifdef __ASCSIM__
#define ASCSIM_ENTRY __attribute__((device)) ASCSIM_EXPORT
#else
#define ASCSIM_ENTRY ASCSIM_EXPORT
#endif

namespace ascsim::abi {

inline constexpr uint32_t block_bytes = 32;
inline constexpr uint32_t blocks_per_repeat = 8;
inline constexpr uint32_t repeat_bytes = block_bytes * blocks_per_repeat;

// A place in the user's source. The compiler emits one constant for each call of here().
struct Site {
  const char* file;  // absolute
  const char* call;  // the API function that the user called there; empty for the user's own code
  uint32_t line;
  uint32_t column;
};

// The innermost line outside ascsim's headers. Entry points take it as a default argument.
ASCSIM_ENTRY const Site* here() __asm__("ascsim.here");

// Up to `ssbuf`, the values are the numbers of the dialect's address spaces.
enum class Space : uint8_t {
  none,
  gm,
  ub,
  l1,
  l0a,
  l0b,
  l0c,
  bias,
  fixpipe,
  ssbuf,
  l0a_scale,  // these three are filled by loads, as a side effect
  l0b_scale,
  sparse_index,
  ub0,  // the Unified Buffers of a block's vector cores, as its cube core sees them
  ub1,
};
inline constexpr size_t space_count = static_cast<size_t>(Space::ub1) + 1;

// The values are those of pipe_t.
enum class Pipe : uint8_t { s = 0, v = 1, m = 2, mte1 = 3, mte2 = 4, mte3 = 5, all = 6, fix = 10 };

// clang-format off
enum class Type : uint8_t {
  none, boolean, s4, s8, u8, s16, u16, f16, bf16, s32, u32, f32, s64, u64, f64, e4m3, e5m2, hif8, e8m0, e2m1, e1m2,
  c32, c64
};
// clang-format on

struct TypeInfo {
  const char* name;
  uint32_t bits;
};

constexpr TypeInfo info(Type type) {
  constexpr TypeInfo table[] = {{"this type", 0},    {"bool", 8},       {"int4b_t", 4},    {"int8_t", 8},
                                {"uint8_t", 8},      {"int16_t", 16},   {"uint16_t", 16},  {"half", 16},
                                {"bfloat16_t", 16},  {"int32_t", 32},   {"uint32_t", 32},  {"float", 32},
                                {"int64_t", 64},     {"uint64_t", 64},  {"double", 64},    {"fp8_e4m3fn_t", 8},
                                {"fp8_e5m2_t", 8},   {"hifloat8_t", 8}, {"fp8_e8m0_t", 8}, {"fp4x2_e2m1_t", 4},
                                {"fp4x2_e1m2_t", 4}, {"complex32", 32}, {"complex64", 64}};
  return table[static_cast<uint8_t>(type)];
}

// A size or a place in three dimensions.
struct Extent {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

// It saturates.
constexpr uint64_t volume(Extent size) {
  uint64_t product = 0;
  return __builtin_mul_overflow(uint64_t{size.x} * size.y, size.z, &product) ? UINT64_MAX : product;
}

// The bytes of on-chip memory that the user allocated, [begin, end), and the line that did.
struct Buffer {
  uint32_t begin = 0;
  uint32_t end = 0;
  const Site* site = nullptr;  // null: no known buffer, so the whole memory is in bounds
};

// Where an instruction finds its data. On-chip addresses count from 0, as on the chip.
struct Operand {
  uint64_t address = 0;
  Buffer buffer{};
  Space space = Space::none;  // none: a tensor that was never given memory
  bool bypasses_l2 = false;   // in Global Memory; it changes time, and never values
};

// The faults that an API call or an instruction can raise.
enum class Fault : uint8_t {
  out_of_bounds,
  misaligned,
  capacity,
  bad_parameter,
  queue_misuse,
  deadlock,
  assertion,
  unsupported,
  wrong_core,
  truncated
};

// Stops the core with a finding. The message follows the call's name, and each {} in it takes the next number.
[[noreturn]] ASCSIM_ENTRY void fail(Fault fault, const char* message, int64_t a = 0, int64_t b = 0, int64_t c = 0,
                                    const Site* site = here());

}  // namespace ascsim::abi
