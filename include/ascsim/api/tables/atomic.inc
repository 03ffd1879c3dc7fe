// The regular atomic functions: name, operation, types on dav-2201, types on dav-3510.

// clang-format off
ASCSIM_ATOMIC_MODE(SetAtomicAdd,  abi::AtomicOp::add,    s8 | s16 | f16 | bf16 | s32 | f32, s8 | s16 | f16 | bf16 | s32 | f32)
ASCSIM_ATOMIC_MODE(SetAtomicMax,  abi::AtomicOp::max,    s8 | s16 | f16 | bf16 | s32 | f32, s8 | s16 | f16 | bf16 | s32 | f32)
ASCSIM_ATOMIC_MODE(SetAtomicMin,  abi::AtomicOp::min,    s8 | s16 | f16 | bf16 | s32 | f32, s8 | s16 | f16 | bf16 | s32 | f32)
ASCSIM_ATOMIC_MODE(SetAtomicType, abi::atomic_mode().op, s8 | s16 | f16 | bf16 | s32 | f32, s8 | s16 | f16 | bf16 | s32 | f32)

ASCSIM_SCALAR_ATOMIC(AtomicAdd,  abi::AtomicOp::add,      absent, s32 | u32 | f32 | s64 | u64)
ASCSIM_SCALAR_ATOMIC(AtomicMax,  abi::AtomicOp::max,      absent, s32 | u32 | f32 | s64 | u64)
ASCSIM_SCALAR_ATOMIC(AtomicMin,  abi::AtomicOp::min,      absent, s32 | u32 | f32 | s64 | u64)
ASCSIM_SCALAR_ATOMIC(AtomicExch, abi::AtomicOp::exchange, absent, u32 | u64)
// clang-format on
