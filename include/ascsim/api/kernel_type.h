// The older way to say which cores run a kernel: a macro in its body.
#pragma once

#include "ascsim/dialect.h"

// The last five are for the coupled-mode chips, or reserved.
enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace ascsim::api {

// The compiler reads the argument and removes the call.
__aicore__ void declare_kernel_type(int32_t type) __asm__("ascsim.kernel_type");

}  // namespace ascsim::api

#define KERNEL_TASK_TYPE_DEFAULT(type) ::ascsim::api::declare_kernel_type(type)
