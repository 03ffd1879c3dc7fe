// asc_vf_call and dim3, which are built in.
#pragma once

#include "ascsim/api/reg/types.h"
