// Another name of lib/matmul/matmul_intf.h.
#pragma once

#include "lib/matmul/matmul_intf.h"
