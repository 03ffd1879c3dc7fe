// The reductions: ASCSIM_ROW(name, call shape, operation, types on dav-2201, types on dav-3510).
// clang-format off
ASCSIM_ROW(ReduceSum,       SUM_ALL,       sum,    f16 | f32, f16 | f32 | s32 | u32 | s64 | u64)
ASCSIM_ROW(ReduceMax,       EXTREME_ALL,   max,    f16 | f32, f16 | f32 | s16 | u16 | s32 | u32 | s64 | u64)
ASCSIM_ROW(ReduceMin,       EXTREME_ALL,   min,    f16 | f32, f16 | f32 | s16 | u16 | s32 | u32 | s64 | u64)
ASCSIM_ROW(ReducePairElem,  EACH_GROUP,    pair,   f16 | f32, f16 | f32)
ASCSIM_ROW(ReduceDataBlock, EACH_GROUP,    block,  f16 | f32, f16 | f32)
ASCSIM_ROW(ReduceRepeat,    EACH_REPEAT,   repeat, f16 | f32, f16 | f32 | s16 | u16 | s32 | u32)

// CANN 8 names
ASCSIM_ROW(WholeReduceSum,  WHOLE_SUM,     sum,    f16 | f32, f16 | f32 | s32 | u32)
ASCSIM_ROW(WholeReduceMax,  WHOLE_EXTREME, max,    f16 | f32, f16 | f32 | s16 | u16 | s32 | u32)
ASCSIM_ROW(WholeReduceMin,  WHOLE_EXTREME, min,    f16 | f32, f16 | f32 | s16 | u16 | s32 | u32)
ASCSIM_ROW(RepeatReduceSum, REPEAT_SUM,    sum,    f16 | f32, f16 | f32 | s32 | u32)
ASCSIM_ROW(BlockReduceSum,  OLD_BLOCK,     sum,    f16 | f32, f16 | f32)
ASCSIM_ROW(BlockReduceMax,  OLD_BLOCK,     max,    f16 | f32, f16 | f32)
ASCSIM_ROW(BlockReduceMin,  OLD_BLOCK,     min,    f16 | f32, f16 | f32)
ASCSIM_ROW(PairReduceSum,   OLD_PAIR,      sum,    f16 | f32, f16 | f32)
// clang-format on
