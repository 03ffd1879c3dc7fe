# The examples as a project of their own, written as for the vendor's toolkit. Run `eval "$(ascsim env)"` first.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(examples LANGUAGES ASC CXX)

foreach(name axpy flash_attention fused_matmul missing_flag moving_average overrun softmax tiled_matmul)
  add_executable(${name} ${name}.asc)
endforeach()

# Registers need dav-3510.
add_executable(gelu gelu.asc)
target_compile_options(gelu PRIVATE --npu-arch=dav-3510)
