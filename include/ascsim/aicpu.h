// The keywords of an AI CPU source. The compiler puts this before each.
#pragma once

#include <cstddef>
#include <cstdint>

#define __global__ __attribute__((annotate("ascsim.kernel")))
#define __aicpu__ __attribute__((ascsim_aicpu))
