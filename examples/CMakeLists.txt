# The examples as a project of their own, written as for the vendor's toolkit. Run `eval "$(ascsim env)"` first.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(examples LANGUAGES ASC CXX)

foreach(name axpy flash_attention fused_matmul missing_flag moving_average overrun softmax tiled_matmul tuning)
  add_executable(${name} ${name}.asc)
endforeach()

# Registers and threads need dav-3510.
foreach(name gelu histogram prefix_sum sparse_layer)
  add_executable(${name} ${name}.asc)
  target_compile_options(${name} PRIVATE --npu-arch=dav-3510)
endforeach()
foreach(name histogram prefix_sum)
  target_compile_options(${name} PRIVATE --enable-simt)
endforeach()
