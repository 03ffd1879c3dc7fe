// Maintenance of the scalar unit's caches, and the accesses that go round its data cache.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Writes back and drops the line that holds an address or, whatever the address, every line of `memory`.
ASCSIM_ENTRY void flush_cache(const Operand& line, bool every_line, Space memory, const Site* site = here());

// Drops every line, and writes none back.
ASCSIM_ENTRY void discard_cache(const Site* site = here());

ASCSIM_ENTRY void preload_cache(uint64_t address, const Site* site = here());

// `bytes` is 1, 2, 4 or 8.
ASCSIM_ENTRY uint64_t load_uncached(uint64_t address, uint32_t bytes, const Site* site = here());
ASCSIM_ENTRY void store_uncached(uint64_t address, uint32_t bytes, uint64_t value, const Site* site = here());

}  // namespace ascsim::abi
