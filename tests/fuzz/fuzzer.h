// What the fuzz targets share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace ascsim::fuzz {

// Each target defines it. It returns for any input, good or refused.
void try_input(std::string_view input);

inline void require(bool holds, std::string_view otherwise) {
  if (holds) return;
  std::fprintf(stderr, "fuzz: %.*s\n", static_cast<int>(otherwise.size()), otherwise.data());
  std::abort();
}

}  // namespace ascsim::fuzz

extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  ascsim::fuzz::try_input({data, size});
  return 0;
}
