# libFuzzer targets, which scripts/fuzz.sh builds and runs. Other builds only list the sources, for the linter.
if(NOT ASCSIM_FUZZ)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fuzz_sources PRIVATE ascsim_internals)
  return()
endif()

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(src ${PROJECT_SOURCE_DIR}/src)
include_directories(${PROJECT_SOURCE_DIR}/include ${src})
add_compile_options(${sanitizer_flags} -ffunction-sections)
link_libraries(fmt::fmt)
# The linker drops what a target never calls, so the sources that only such code needs can be left out.
add_link_options(-fuse-ld=lld LINKER:--gc-sections)

# A target has the sources of this folder that match `own`, and those of src/ that match the patterns after it.
function(ascsim_fuzzer name own)
  list(TRANSFORM ARGN PREPEND ${src}/)
  file(GLOB product CONFIGURE_DEPENDS ${ARGN})
  file(GLOB own CONFIGURE_DEPENDS ${own})
  # Only the product's branches guide the search.
  add_library(${name}_product STATIC ${product})
  target_compile_options(${name}_product PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(${name} ${own})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE ${name}_product)
endfunction()

set(findings report/finding.cpp report/spelling.cpp)
ascsim_fuzzer(options options.cpp runtime/options.cpp chips/chips.cpp report/spelling.cpp)
ascsim_fuzzer(suppressions suppressions.cpp report/suppressions.cpp ${findings})
ascsim_fuzzer(npy npy.cpp cli/npy.cpp session/elements.cpp)
ascsim_fuzzer(summary summary.cpp cli/compare.cpp cli/summary_reader.cpp report/compiler_form.cpp report/spelling.cpp)
ascsim_fuzzer(instructions instructions/*.cpp isa/*.cpp events/access.cpp chips/chips.cpp machine/*memor*.cpp)

get_target_property(sources instructions_product SOURCES)
list(FILTER sources EXCLUDE REGEX "/isa/(math_.*|register_(lanes|reduce|shuffle)|warp)\\.cpp$")
set_target_properties(instructions_product PROPERTIES SOURCES "${sources}")
# Its numbers are drawn and not read, so tracing comparisons would only slow the loops.
target_compile_options(instructions_product PRIVATE -fno-sanitize-coverage=trace-cmp)
target_link_libraries(instructions PRIVATE hwy::hwy ${SLEEF_LIBRARY})
