// The whole high-level library, for kernels.
#pragma once

#include "kernel_operator.h"
#include "lib/conv/conv3d/conv3d_api.h"
#include "lib/conv_backprop/conv3d_bp_filter_api.h"
#include "lib/conv_backprop/conv3d_bp_input_api.h"
#include "lib/matmul_intf.h"
