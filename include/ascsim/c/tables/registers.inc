// The C functions that compute on registers: ASCSIM_ROW(name, call shape, operation, types).
// clang-format off
ASCSIM_ROW(asc_abs,        UNARY,    abs,         s8 | s16 | f16 | s32 | f32)
ASCSIM_ROW(asc_neg,        UNARY,    negate,      s8 | s16 | f16 | s32 | f32)
ASCSIM_ROW(asc_relu,       UNARY,    relu,        f16 | s32 | f32)
ASCSIM_ROW(asc_exp,        UNARY,    exp,         f16 | f32)
ASCSIM_ROW(asc_ln,         UNARY,    log,         f16 | f32)
ASCSIM_ROW(asc_sqrt,       UNARY,    sqrt,        f16 | f32)

ASCSIM_ROW(asc_add,        BINARY,   add,         b8 | b16 | b32)
ASCSIM_ROW(asc_sub,        BINARY,   sub,         b8 | b16 | b32)
ASCSIM_ROW(asc_mul,        BINARY,   mul,         b16 | b32)
ASCSIM_ROW(asc_div,        BINARY,   div,         s16 | u16 | f16 | b32)
ASCSIM_ROW(asc_max,        BINARY,   max,         b8 | b16 | b32)
ASCSIM_ROW(asc_min,        BINARY,   min,         b8 | b16 | b32)
ASCSIM_ROW(asc_prelu,      BINARY,   leaky_relu,  f16 | f32)
ASCSIM_ROW(asc_abs_sub,    BINARY,   abs_sub,     f16 | f32)
ASCSIM_ROW(asc_madd,       BINARY,   dst_mul_add, f16 | f32)

ASCSIM_ROW(asc_add_scalar, SCALAR,   add,         b8 | b16 | b32)
ASCSIM_ROW(asc_mul_scalar, SCALAR,   mul,         s16 | u16 | f16 | b32)
ASCSIM_ROW(asc_max_scalar, SCALAR,   max,         b8 | b16 | b32)
ASCSIM_ROW(asc_min_scalar, SCALAR,   min,         b8 | s16 | u16 | f16 | b32)
ASCSIM_ROW(asc_leakyrelu,  SCALAR,   leaky_relu,  f16 | f32)
ASCSIM_ROW(asc_axpy,       SCALAR,   mul_add_dst, f16 | f32)

ASCSIM_ROW(asc_shiftleft,  SHIFT,    ShiftLeft,   b8 | s16 | u16 | s32 | u32)
ASCSIM_ROW(asc_shiftright, SHIFT,    ShiftRight,  b8 | s16 | u16 | s32 | u32)

ASCSIM_ROW(asc_and,        LOGIC,    bit_and,     b8 | e4m3 | e5m2 | b16 | b32)
ASCSIM_ROW(asc_or,         LOGIC,    bit_or,      b8 | s16 | u16 | f16 | b32)
ASCSIM_ROW(asc_xor,        LOGIC,    bit_xor,     b8 | s16 | u16 | s32 | u32)

ASCSIM_ROW(asc_eq,         COMPARE,  EQ,          b8 | b16 | b32)
ASCSIM_ROW(asc_ne,         COMPARE,  NE,          b8 | b16 | b32)
ASCSIM_ROW(asc_lt,         COMPARE,  LT,          b8 | b16 | b32)
ASCSIM_ROW(asc_le,         COMPARE,  LE,          b8 | b16 | b32)
ASCSIM_ROW(asc_gt,         COMPARE,  GT,          b8 | b16 | b32)
ASCSIM_ROW(asc_ge,         COMPARE,  GE,          b8 | b16 | b32)

ASCSIM_ROW(asc_reduce_sum, REDUCE,   SUM,         s16 | u16 | f16 | b32)
ASCSIM_ROW(asc_reduce_max, REDUCE,   MAX,         s16 | u16 | f16 | b32)
ASCSIM_ROW(asc_reduce_min, REDUCE,   MIN,         s16 | u16 | f16 | b32)

ASCSIM_ROW(asc_rint,       INTEGRAL, CAST_RINT,   f16 | bf16 | f32)
ASCSIM_ROW(asc_round,      INTEGRAL, CAST_ROUND,  f16 | bf16 | f32)
ASCSIM_ROW(asc_floor,      INTEGRAL, CAST_FLOOR,  f16 | bf16 | f32)
ASCSIM_ROW(asc_ceil,       INTEGRAL, CAST_CEIL,   f16 | bf16 | f32)
ASCSIM_ROW(asc_trunc,      INTEGRAL, CAST_TRUNC,  f16 | bf16 | f32)
// clang-format on
