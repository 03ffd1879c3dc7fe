// The C API, whose calls take pointers. It lowers to the same descriptors as the C++ API.
#pragma once

// Synchronisation, system and scalar functions
#include "ascsim/c/atomic.h"
#include "ascsim/c/scalar.h"
#include "ascsim/c/sync.h"
#include "ascsim/c/system.h"
#include "kernel_operator.h"

// Copies of a vector core
#include "ascsim/c/copy.h"
#include "ascsim/c/dimension_copy.h"

// Vector instructions on the Unified Buffer
#include "ascsim/c/vector_arithmetic.h"
#include "ascsim/c/vector_cast.h"
#include "ascsim/c/vector_compare.h"
#include "ascsim/c/vector_move.h"
#include "ascsim/c/vector_reduce.h"

// The cube core
#include "ascsim/c/into_l1.h"
#include "ascsim/c/loads.h"
#include "ascsim/c/mmad.h"
#include "ascsim/c/out_of_l0c.h"
#include "ascsim/c/out_of_l1.h"

// Registers
#include "ascsim/c/reg/arithmetic.h"
#include "ascsim/c/reg/convert.h"
#include "ascsim/c/reg/lanes.h"
#include "ascsim/c/reg/memory.h"

// The calls are defined inside ascsim, where its own short names hide any globals that the program has declared.
using namespace ascsim::c;
