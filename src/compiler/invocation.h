// A compiler command line, sorted by what each argument is for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/abi/launch.h"
#include "chips/chips.h"

namespace ascsim::compiler {

using Arguments = std::vector<std::string>;

inline Arguments& operator+=(Arguments& to, const Arguments& more) {
  to.insert(to.end(), more.begin(), more.end());
  return to;
}

struct Input {
  enum class Kind : uint8_t { ascend_c, aicpu_source, host_source, linker_file, linker_flag };
  Kind kind;
  std::string text;
  std::string language{};  // of a host source
};

struct Invocation {
  enum class Goal : uint8_t {
    executable,
    shared_library,
    static_library,
    objects,
    syntax,
    preprocess,
    query,
    flags,
    help
  };

  Goal goal = Goal::executable;
  std::vector<Input> inputs;  // in order, which matters to the linker
  std::string output;
  const chips::Model* model = &chips::default_model();
  uint32_t kernel_flags = abi::auto_sync;
  bool separate = false;         // -dc
  bool aicpu_interface = false;  // --cce-aicpu-launch-with-interface
  bool debug = false;            // -g
  std::string optimisation;      // the last -O flag, if any
  std::string library_header;    // --precompile: one with no device code, to be parsed and cached with the prelude
  Arguments clang_flags;         // the rest, for Clang
  Arguments dependency_flags;
  std::string dependency_file;
};

// Takes the vendor compiler's arguments. Throws Refusal.
Invocation parse_invocation(const Arguments& arguments);

}  // namespace ascsim::compiler
