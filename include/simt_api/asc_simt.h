// The SIMT API for all types but half, bfloat16_t and the 8-bit floats. dav-2201 has none of it.
#pragma once

#include "simt_api/common_functions.h"
#include "simt_api/device_functions.h"
#include "simt_api/math_functions.h"
#include "simt_api/vector_functions.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_printf.h"
#include "utils/debug/asc_time.h"
