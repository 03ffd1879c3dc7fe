// How compiled host code describes and launches its kernels.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// Bits of Kernel::flags, one for each compiler flag that changes what the machine does.
inline constexpr uint32_t auto_sync = 1;
inline constexpr uint32_t no_api_reserve = 2;    // --cce-disable-asc-reserved-ubuf
inline constexpr uint32_t no_stack_reserve = 4;  // --cce-disable-vf-stack-reserved-ubuf
// The kernel is declared to have one kind of core alone, so the chip passes no flags between its cores.
inline constexpr uint32_t no_scheduler = 8;
inline constexpr uint32_t simt = 16;            // --enable-simt
inline constexpr uint32_t starts_threads = 32;  // it reaches a SIMT function

using KernelEntry = void (*)(const void* arguments);

// The compiler emits one for each kernel.
struct Kernel {
  const char* name;
  const char* model;  // a name from src/chips/
  const Site* site;
  KernelEntry cube_entry;
  KernelEntry vector_entry;
  uint32_t cube_cores;  // in one block
  uint32_t vector_cores;
  uint32_t flags;
};

// A variable or constant of device code, which lives in Global Memory.
struct Variable {
  const void* address;
  uint64_t bytes;
  uint64_t read_only;
};

// Every Ascend C object file calls these as it loads and unloads.
ASCSIM_EXPORT void attach(const char* model, const Variable* variables, uint64_t count) __asm__("ascsim_attach");
ASCSIM_EXPORT void detach(const Variable* variables, uint64_t count) __asm__("ascsim_detach");

// kernel<<<blocks, bytes, stream>>>(arguments) calls configure(), evaluates the arguments, then calls launch().
ASCSIM_EXPORT void configure(int64_t blocks, uint64_t dynamic_ub_bytes, void* stream);
ASCSIM_EXPORT void configure(const Extent& grid, const Extent& threads, uint64_t dynamic_ub_bytes, void* stream);
ASCSIM_EXPORT void launch(const Kernel* kernel, const void* arguments, uint64_t bytes) __asm__("ascsim_launch");

}  // namespace ascsim::abi
