// The SIMT math library on floats and integers.
#pragma once

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/math/floats.h"
#include "ascsim/simt/math/integers.h"
#include "simt_api/math_constants.h"
#endif
