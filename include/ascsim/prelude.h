// What the compiler precompiles and puts before every Ascend C source.
#pragma once

#include "ascsim/api/basic_api.h"
#include "ascsim/dialect.h"
#include "ascsim/library/library.h"

#if __ASCSIM_ARCH__ == 3510
#include "ascsim/simt/older_names.h"
#include "ascsim/simt/vectors.h"
#endif
