// How compiled host code tells the runtime which line is calling it.
#pragma once

#include "ascsim/abi/base.h"

namespace ascsim::abi {

// The site belongs to this thread's next ACL call or <<<>>>.
ASCSIM_EXPORT void host_site(const Site* site) __asm__("ascsim_host_site");

}  // namespace ascsim::abi
