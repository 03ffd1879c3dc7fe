// The moves by offset: ASCSIM_ROW(name, call shape, operation, types on dav-2201, types on dav-3510).
// clang-format off
ASCSIM_ROW(Gather,  BY_OFFSET, gather,  gatherable, gatherable | s8 | u8 | s64 | u64)
ASCSIM_ROW(Scatter, BY_OFFSET, scatter, absent,     gatherable | s8 | u8 | s64 | u64)
// clang-format on
