// The registers of dav-3510's vector functions, and the descriptors of the instructions on them.
#pragma once

#include "ascsim/abi/arithmetic.h"
#include "ascsim/abi/compare.h"
#include "ascsim/abi/convert.h"
#include "ascsim/abi/reduce.h"

namespace ascsim::abi {

inline constexpr uint32_t register_bytes = 256;

// A variable of the user's, which carries what the checks know of it wherever it is copied.
// A mask has a byte for each of its bits, so a lane is on if the mask's byte at the lane's start is 1.
struct alignas(64) Register {
  enum class State : uint8_t { defined, marked, unwritten };

  uint8_t bytes[register_bytes];
  uint8_t marks[register_bytes];  // if `marked`: 0 for each defined byte
  uint64_t newest_load;           // of those that its value depends on
  State state;
  uint8_t full;  // of a mask: the sizes of lane, ORed together, of which all are on
};

// Runs body(arguments) on the vector pipe: at once, or with a copy of the arguments when the pipe is free.
ASCSIM_ENTRY void call_vector_function(void (*body)(void*), void* arguments, uint32_t bytes, const Site* site = here());

// The compiler puts these round each __simd_vf__ function.
ASCSIM_ENTRY void begin_vector_function(const Site* site = here()) __asm__("ascsim_begin_vector_function");
ASCSIM_ENTRY void end_vector_function(const Site* site = here()) __asm__("ascsim_end_vector_function");

// The trips that a loop round the call has finished: the innermost one of its vector function, or one that many further
// out. It is 0 where there is no such loop. The compiler supplies it.
ASCSIM_ENTRY uint32_t loop_trips(uint32_t depth) __asm__("ascsim.loop_trips");

// The next load or store has a pointer that was computed from this address, so it belongs in the same buffer.
ASCSIM_ENTRY void point_into(uint64_t origin);

// Sets of the accesses that a vector function makes to the Unified Buffer.
enum Traffic : uint8_t { vector_loads = 1, vector_stores = 2, scalar_loads = 4, scalar_stores = 8 };
ASCSIM_ENTRY void memory_barrier(uint8_t before, uint8_t after, const Site* site = here());

// AR, which counts the bytes that have been squeezed.
ASCSIM_ENTRY int64_t squeezed_bytes(const Site* site = here());
ASCSIM_ENTRY void clear_squeezed_bytes(const Site* site = here());

// Below, a null mask has every lane on, and lanes that are off become 0 unless the instruction `merges`.

struct RegisterArithmetic {
  Arithmetic::Op op;
  Type type;
  Arithmetic::Algorithm algorithm;
  bool merges;
  uint8_t base;  // of a logarithm: 2, 10, or 0 for e
  Register* dst;
  const Register* a;
  const Register* b;  // null: `scalar`
  uint64_t scalar;
  const Register* mask;
};

struct RegisterLogic {
  enum class Op : uint8_t { bit_and, bit_or, bit_xor, bit_not };
  Op op;
  uint8_t lane_bytes;  // 0: the operands are masks
  Register* dst;
  const Register* a;
  const Register* b;
  const Register* mask;
};

// 32-bit lanes with a 33- or 64-bit result. `high` is a mask of carries, or the upper halves of products.
struct RegisterWideArithmetic {
  Arithmetic::Op op;
  Type type;
  Register* low;
  Register* high;
  const Register* a;
  const Register* b;
  const Register* carry;  // may be null
  const Register* mask;
};

struct RegisterCompare {
  Relation relation;
  Type type;
  Register* dst;
  const Register* a;
  const Register* b;
  const Register* mask;
};

// Between floating-point types that are the same, this rounds to an integral value.
struct RegisterCast {
  enum class Overflow : int8_t { unstated = -1, wraps, saturates };
  Type to;
  Type from;
  Round round;
  Overflow overflow;
  uint8_t slot;  // which of the narrow elements in each wide one's place
  Register* dst;
  const Register* src;
  const Register* mask;
};

struct RegisterReduce {
  Reduction reduction;
  ReduceGroup group;
  Type type;
  Register* dst;
  const Register* src[2];  // the second may be null
  const Register* mask[2];
};

struct RegisterHistogram {
  bool upper;
  bool cumulative;
  Register* dst;
  const Register* src;
  const Register* mask;
};

struct RegisterShuffle {
  enum class Kind : uint8_t {
    select,        // a where the mask is on, and b elsewhere
    move,          // a
    broadcast,     // the first lane of a
    interleave,    // a and b, into dst and second
    deinterleave,  // and back
    pack,          // the even lanes of a, into one half
    unpack,        // one half of a, each lane followed by zeros
    unpack_signed,
    gather,  // the lanes of a that b names
    squeeze,
    counted_squeeze,  // which adds to AR
    spread_bits,      // each bit of a, from byte `part` on, as a lane of a mask
  };
  Kind kind;
  uint8_t lane_bytes;
  bool gives_mask;
  bool merges;
  uint8_t part;  // 1 for the upper half
  Register* dst;
  Register* second;
  const Register* a;
  const Register* b;
  const Register* mask;
};

struct RegisterFill {
  enum class Kind : uint8_t {
    constant,
    rising,  // `value` plus the lane's index plus `skipped`
    falling,
    ranks,        // how many lanes before it are on
    first_lanes,  // these give masks
    every_nth_lane,
    mask_register,  // that of the memory-based instructions
  };
  Kind kind;
  Type type;
  uint8_t lane_bytes;
  bool merges;
  uint8_t skipped;
  uint64_t value;
  Register* dst;
  const Register* mask;
};

// How the lanes of a register lie in memory.
enum class Spread : uint8_t {
  plain,
  single,       // one element, for every lane or from the first
  doubled,      // each element is in two lanes
  every_other,  // only the even elements
  halves,       // an element is the lower half of a lane twice its size
  quarters,
  to_blocks,    // each element fills a block
  interleaved,  // two registers
  blocks,       // `block_stride` apart
  indexed,      // elements, at the indices in `second`
  indexed_blocks,
  bits,  // these three are of masks
  doubled_bits,
  every_other_bit,
};

struct RegisterTransfer {
  Spread spread;
  uint8_t element_bytes;  // in memory
  uint64_t address;
  const Register* mask;
  uint32_t block_stride = 1;
  uint8_t index_bytes = 0;
  uint8_t first_index = 0;
};

struct RegisterLoad {
  RegisterTransfer from;
  Register* dst;
  Register* second;
  const Register* indices;
};

struct RegisterStore {
  RegisterTransfer to;
  const Register* src;
  const Register* second;            // or the indices
  const Register* origin = nullptr;  // the user's register, if `src` is a rearranged copy
};

// The part of a block that an unaligned load has read ahead, or an unaligned store has yet to write.
struct Unaligned {
  uint8_t bytes[block_bytes];
  uint8_t marks[block_bytes];
  uint64_t newest_load;
  uint64_t begin;
  uint64_t end;
  const void* carrier;
};

// Without `dst` it only reads ahead.
struct UnalignedLoad {
  Unaligned* state;
  uint64_t address;
  uint32_t step;  // to the next load
  Register* dst;
};

struct UnalignedStore {
  enum class Kind : uint8_t {
    bytes,
    mask_bits,          // the first of every `bytes`
    squeezed,           // those of the last squeeze, after the earlier ones
    squeezed_in_place,  // the same, and AR goes back
    finish,             // at `address`
    finish_anywhere,
  };
  Kind kind;
  Unaligned* state;
  uint64_t address;
  uint64_t bytes;
  const Register* src;
};

ASCSIM_ENTRY void issue(const RegisterArithmetic& arithmetic, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterLogic& logic, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterWideArithmetic& arithmetic, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterCompare& compare, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterCast& cast, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterReduce& reduce, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterHistogram& histogram, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterShuffle& shuffle, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterFill& fill, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterLoad& load, const Site* site = here());
ASCSIM_ENTRY void issue(const RegisterStore& store, const Site* site = here());
ASCSIM_ENTRY void issue(const UnalignedLoad& load, const Site* site = here());
ASCSIM_ENTRY void issue(const UnalignedStore& store, const Site* site = here());

}  // namespace ascsim::abi
