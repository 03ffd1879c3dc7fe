// ACL, the host's interface to the device, under the name that programs include. Valid C and C++.
#pragma once

#include "acl/acl_op.h"
#include "acl/acl_rt.h"
