// Builds and launches the OpenCL twins of bench/simt.asc.
#include "opencl.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string>

namespace opencl {
namespace {

constexpr const char* source = R"(
kernel void gather(global float* out, global const float* table, global const uint* indices, uint count) {
  const uint i = get_global_id(0);
  if (i < count) out[i] = table[indices[i]];
}

kernel void block_sums(global float* sums, global const float* values) {
  local float partial[THREADS];
  const uint thread = get_local_id(0);
  partial[thread] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
    if (thread < distance) partial[thread] += partial[thread + distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (thread == 0) sums[get_group_id(0)] = partial[0];
})";

const cl::Context& context() {
  static const cl::Context& only = *new cl::Context(CL_DEVICE_TYPE_CPU);  // Oclgrind crashes if it is released at exit
  return only;
}

template <class T>
cl::Buffer input(const std::vector<T>& values) {
  return {context(), values.begin(), values.end(), true};
}

template <class... Arguments>
Kernel prepare(const char* name, size_t threads, uint32_t block_threads, size_t results, Arguments... arguments) {
  const cl::Program program(context(), source);
  program.build(("-DTHREADS=" + std::to_string(block_threads)).c_str());
  return [=, ... arguments = std::move(arguments),
          out = cl::Buffer(context(), CL_MEM_WRITE_ONLY, results * sizeof(float)), queue = cl::CommandQueue(context()),
          kernel = cl::KernelFunctor<cl::Buffer, Arguments...>(program, name)](std::vector<float>* result) mutable {
    kernel({queue, threads, block_threads}, out, arguments...).wait();
    if (result == nullptr) return;
    result->resize(results);
    cl::copy(queue, out, result->begin(), result->end());
  };
}

}  // namespace

Kernel gather(const std::vector<float>& table, const std::vector<uint32_t>& indices, uint32_t block_threads) {
  return prepare("gather", indices.size(), block_threads, indices.size(), input(table), input(indices),
                 static_cast<uint32_t>(indices.size()));
}

Kernel block_sums(const std::vector<float>& values, uint32_t block_threads) {
  return prepare("block_sums", values.size(), block_threads, values.size() / block_threads, input(values));
}

}  // namespace opencl
