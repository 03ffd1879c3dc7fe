// The clock of device code, and time stamps.
#pragma once

#include "ascsim/api/system.h"
#include "utils/debug/asc_printf.h"

__aicore__ inline uint64_t clock() { return AscendC::GetSystemCycle(); }

// The counter starts when it is first read, which stands in for the kernel's entry.
__aicore__ inline void asc_time_stamp([[maybe_unused]] uint32_t desc_id) {
#ifdef ASCENDC_TIME_STAMP_ON
  printf("descId is %u, rsv is 0, timeStamp is %ld, pcPtr is %ld, entry is 0.\n", desc_id, AscendC::GetSystemCycle(),
         AscendC::GetProgramCounter());
#endif
}

// These only speak to the vendor's simulator.
#define TRACE_START(...)
#define TRACE_STOP(...)
