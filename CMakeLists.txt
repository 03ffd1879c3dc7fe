cmake_minimum_required(VERSION 3.25)
include(cmake/Clang.cmake)
project(ascsim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Runs unmodified Ascend C on a CPU, and finds its hazards")

option(ASCSIM_TESTS "Build the tests and the benchmark" ON)
option(ASCSIM_PYTHON_PACKAGE "Build the Python package, which the tests also do" OFF)
option(ASCSIM_FUZZ "Build only the fuzz targets; see scripts/fuzz.sh" OFF)
set(ASCSIM_SANITIZE "" CACHE STRING "Sanitizers for the library and the unit tests, as -fsanitize= takes them")

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "ascsim builds with Clang 22. Run scripts/setup.sh, then cmake --preset default.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Contraction would make results depend on whether the CPU has fused multiply-add.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# The plugin runs inside Clang, which has no sanitizer's runtime, so only the layers get these flags.
if(ASCSIM_SANITIZE)
  set(sanitizer_flags -fsanitize=${ASCSIM_SANITIZE} -fno-sanitize-recover=all -O1 -gline-tables-only
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ASCSIM_SANITIZE})
endif()

# The build folder has the layout of an installation: bin/, include/, lib/.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

if(ASCSIM_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()

enable_testing()
add_subdirectory(src)
# The rest needs the compiler, which loads into a Clang of the machine that it runs on.
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(tests/unit)
  return()
endif()
include(cmake/Toolkit.cmake)
include(cmake/LibraryHeaders.cmake)
if(ASCSIM_TESTS OR ASCSIM_PYTHON_PACKAGE)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/build/venv/bin/python CACHE FILEPATH "As scripts/setup.sh makes it")
endif()
if(ASCSIM_PYTHON_PACKAGE OR (ASCSIM_TESTS AND NOT ASCSIM_SANITIZE))
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  add_subdirectory(python)
endif()
include(cmake/Install.cmake)
if(ASCSIM_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
