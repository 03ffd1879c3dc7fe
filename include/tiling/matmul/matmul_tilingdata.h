// TCubeTiling as host code of operator projects knows it, behind accessors. Valid C++11.
#pragma once

#include <cstddef>

#include "ascsim/matmul/cube_tiling.h"

namespace optiling {

class __attribute__((visibility("default"))) TCubeTiling {
 public:
#define ASCSIM_FIELD(name)                            \
  int32_t get_##name() const { return fields_.name; } \
  void set_##name(int32_t value) { fields_.name = value; }
  ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD

  size_t GetDataSize() const { return sizeof fields_; }
  // Writes the bytes of the kernel's structure. A buffer that is too small is left as it is, with a warning.
  void SaveToBuffer(void* data, size_t capacity) const;

 private:
  AscendC::tiling::TCubeTiling fields_;
};

}  // namespace optiling
