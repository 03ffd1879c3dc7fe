# The compiler comes with this file, so there is nothing to probe.
set(CMAKE_AICPU_COMPILER_WORKS TRUE)
