// The SIMT benchmarks' kernels in OpenCL, on the first CPU device: PoCL's, or Oclgrind's under that program.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace opencl {

// Each call runs the kernel to its end. With a vector to fill, it then fetches the result.
using Kernel = std::function<void(std::vector<float>*)>;

Kernel gather(const std::vector<float>& table, const std::vector<uint32_t>& indices, uint32_t block_threads);
Kernel block_sums(const std::vector<float>& values, uint32_t block_threads);

}  // namespace opencl
