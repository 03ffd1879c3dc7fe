// The prelude for clangd, which cannot load ascsim's plugin: the dialect's keywords in terms that plain Clang knows.
// Every function is for both host and device, and every pointer is generic, so misuse of either is not seen.
#pragma once
#pragma clang system_header

// These declare functions that must stay the host's.
#include <ctime>
#include <exception>
#include <new>

#pragma clang force_cuda_host_device begin

// SIMT code has functions of the same names, which may only come second.
#include <cmath>
#include <cstdlib>

#include "ascsim/dialect.h"

// The plugin's attributes vanish; an attribute list may have empty places.
#define ascsim_global global
#define ascsim_aicore
#define ascsim_cores(cube, vector)
#define ascsim_only(cube, vector)
#define ascsim_schedmode(mode)
#define ascsim_vector_function
#define ascsim_simt_function
#define ascsim_simt_callee
#define ascsim_on_chip
#define address_space(number)

#undef __host__
#define __host__
#undef ASCEND_IS_AIC
#define ASCEND_IS_AIC (g_coreType == AscendC::AIC)
#undef ASCEND_IS_AIV
#define ASCEND_IS_AIV (g_coreType == AscendC::AIV)

#include "ascsim/prelude.h"

// These overload on address spaces, and now define some things twice. clangd passes over that only in a prelude.
#include "ascsim/tensor/pointer.h"
#include "simt_api/device_atomic_functions.h"
#include "utils/debug/asc_dump.h"

// These overload on host and device, so they need the difference.
#pragma clang force_cuda_host_device end
#undef ascsim_aicore
#define ascsim_aicore device
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_time.h"
#undef ascsim_aicore
#define ascsim_aicore
#pragma clang force_cuda_host_device begin
