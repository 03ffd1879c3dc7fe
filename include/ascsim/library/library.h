// The high-level library, apart from Matmul. It is precompiled with the basic API.
#pragma once

#include "ascsim/library/broadcast.h"
#include "ascsim/library/dequant.h"
#include "ascsim/library/gelu.h"
