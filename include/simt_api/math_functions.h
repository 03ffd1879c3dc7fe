// The SIMT math library on floats and integers.
#pragma once

#include "ascsim/simt/math/floats.h"
#include "ascsim/simt/math/integers.h"
#include "simt_api/math_constants.h"
