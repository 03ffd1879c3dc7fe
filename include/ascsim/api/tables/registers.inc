// The lane-by-lane functions on registers: ASCSIM_ROW(name, call shape, operation, can merge, types).
// clang-format off
ASCSIM_ROW(Abs,         UNARY,      abs,         false, s8 | s16 | f16 | s32 | f32 | s64)
ASCSIM_ROW(Neg,         UNARY,      negate,      false, s8 | s16 | f16 | s32 | f32 | s64)
ASCSIM_ROW(Relu,        UNARY,      relu,        false, f16 | s32 | f32 | s64)
ASCSIM_ROW(Exp,         CONFIGURED, exp,         false, f16 | f32)
ASCSIM_ROW(Ln,          CONFIGURED, log,         false, f16 | f32)
ASCSIM_ROW(Log,         CONFIGURED, log,         false, f16 | f32)
ASCSIM_ROW(Sqrt,        CONFIGURED, sqrt,        false, f16 | f32)

ASCSIM_ROW(Add,         BINARY,     add,         true,  b8 | b16 | b32 | s64 | u64 | c32 | c64)
ASCSIM_ROW(Sub,         BINARY,     sub,         false, b8 | b16 | b32 | s64 | u64 | c32 | c64)
ASCSIM_ROW(Mul,         BINARY,     mul,         false, b16 | b32 | s64 | u64 | c32 | c64)
ASCSIM_ROW(Div,         BINARY,     div,         false, s16 | u16 | f16 | s32 | u32 | f32 | s64 | u64 | c32 | c64)
ASCSIM_ROW(Max,         BINARY,     max,         true,  b8 | b16 | b32 | s64 | u64)
ASCSIM_ROW(Min,         BINARY,     min,         true,  b8 | b16 | b32 | s64 | u64)
ASCSIM_ROW(Prelu,       BINARY,     leaky_relu,  false, f16 | f32)
ASCSIM_ROW(AbsSub,      BINARY,     abs_sub,     false, f16 | f32 | s64)
ASCSIM_ROW(MulAddDst,   BINARY,     mul_add_dst, false, b16 | b32 | s64 | u64)
ASCSIM_ROW(MulDstAdd,   BINARY,     dst_mul_add, false, f16 | bf16 | f32)

ASCSIM_ROW(Adds,        SCALAR,     add,         false, b8 | b16 | b32 | s64 | u64 | c32 | c64)
ASCSIM_ROW(Muls,        SCALAR,     mul,         false, s16 | u16 | f16 | s32 | u32 | f32 | s64 | u64 | c32 | c64)
ASCSIM_ROW(Maxs,        SCALAR,     max,         false, b8 | b16 | b32 | s64 | u64)
ASCSIM_ROW(Mins,        SCALAR,     min,         false, b8 | b16 | b32 | s64 | u64)
ASCSIM_ROW(LeakyRelu,   SCALAR,     leaky_relu,  false, f16 | f32)
ASCSIM_ROW(Axpy,        SCALAR,     mul_add_dst, false, f16 | f32 | s64 | u64)

ASCSIM_ROW(ShiftLeft,   SHIFT,      shift_left,  false, s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64)
ASCSIM_ROW(ShiftRight,  SHIFT,      shift_right, false, s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64)

ASCSIM_ROW(And,         LOGIC,      bit_and,     false, boolean | s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64)
ASCSIM_ROW(Or,          LOGIC,      bit_or,      false, boolean | s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64)
ASCSIM_ROW(Xor,         LOGIC,      bit_xor,     false, boolean | s8 | u8 | s16 | u16 | s32 | u32 | s64 | u64)
// clang-format on
