// What the driver tells the plugin about one pass over a source.
#pragma once

#include <cstdint>
#include <string>

namespace ascsim::compiler {

enum class Side : uint8_t { host, vector, cube, aicpu };

// Each member is one -fplugin-arg-ascsim-NAME=VALUE.
struct PassOptions {
  Side side = Side::vector;
  std::string model;
  int arch = 0;
  uint32_t kernel_flags = 0;
  std::string unit;              // tells this source's symbols from those of any other
  std::string include_dir;       // code from here is the API's, not the user's
  std::string cube_marker;       // a file in which the vector pass asks for a cube pass, and says what it found
  bool separate = false;         // -dc
  bool aicpu_interface = false;  // --cce-aicpu-launch-with-interface
  bool keep_debug_info = false;
  bool mentions_cube = false;  // no argument: the front end sets it if the user's text names a cube call
};

// The front end fills this in, and the IR passes of the same process read it.
inline PassOptions& pass_options() {
  static PassOptions options;
  return options;
}

// Ends the message of an error that makes the compiler exit with status 69.
inline constexpr const char* unsupported_tag = "[unsupported]";

// How the front end marks a kernel for the IR passes. The second is followed by two digits, the cube and vector cores,
// and by only_suffix for __cube__ and __vector__.
inline constexpr const char* kernel_annotation = "ascsim.kernel";
inline constexpr const char* cores_annotation = "ascsim.cores.";
inline constexpr const char* aicore_annotation = "ascsim.aicore";
inline constexpr const char* aicpu_annotation = "ascsim.aicpu";
inline constexpr const char* vector_function_annotation = "ascsim.vector_function";
inline constexpr const char* simt_function_annotation = "ascsim.simt_function";
inline constexpr const char* simt_callee_annotation = "ascsim.simt_callee";
inline constexpr const char* only_suffix = ".only";
inline constexpr const char* workspace_annotation = "ascsim.workspace";  // on a parameter

// The section of an on-chip array is this, and then SPACE:LINE:COLUMN:NAME:FILE. Dynamic ones all have one symbol.
inline constexpr const char* array_section = "ascsim.array:";
inline constexpr const char* dynamic_array_symbol = "ascsim.dynamic_array";

}  // namespace ascsim::compiler
