// Lists of tensors, under the name that kernels include.
#pragma once

#include "ascsim/api/tensor_list.h"
