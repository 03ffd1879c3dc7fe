# Chooses Clang 22: that of the toolchain which scripts/setup.sh takes from conda-forge, or else the one on PATH.
# CC and CXX are passed over, since Python's build tools set them to GCC.

if(NOT CMAKE_CXX_COMPILER)
  set(toolchain "$ENV{ASCSIM_TOOLCHAIN}")
  if(NOT toolchain AND NOT "$ENV{XDG_DATA_HOME}" STREQUAL "")
    set(toolchain "$ENV{XDG_DATA_HOME}/ascsim/toolchain")
  elseif(NOT toolchain)
    set(toolchain "$ENV{HOME}/.local/share/ascsim/toolchain")
  endif()
  find_program(clang clang++-22 HINTS "${toolchain}/bin" NO_CACHE)
  if(NOT clang)
    message(FATAL_ERROR " There is no clang++-22. Run scripts/setup.sh, which takes it from apt or conda-forge.")
  endif()
  cmake_path(REPLACE_FILENAME clang clang-22 OUTPUT_VARIABLE c_compiler)
  set(CMAKE_CXX_COMPILER "${clang}" CACHE FILEPATH "Clang 22")
  set(CMAKE_C_COMPILER "${c_compiler}" CACHE FILEPATH "Clang 22")
endif()

# conda-forge's Clang has a C++ library of its own, so the other libraries must come from beside it.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH prefix)
cmake_path(GET prefix PARENT_PATH prefix)
if(EXISTS "${prefix}/conda-meta")
  list(PREPEND CMAKE_PREFIX_PATH "${prefix}")
endif()
