// The files and programs that the driver works with.
#pragma once

#include <filesystem>
#include <string>

#include <llvm/Support/Program.h>

#include "compiler/invocation.h"
#include "status/interruption.h"

namespace ascsim::compiler {

namespace fs = std::filesystem;

// Everything is found from the running command, so an installation can move.
struct Installation {
  fs::path root;
  fs::path include;
  fs::path lib;
  fs::path plugin;
  fs::path clang;  // $ASCSIM_CLANG, or the one that built ascsim, or clang++-22 on PATH
};

const Installation& installation();

// The folder of Clang's own headers. Throws Refusal unless there is a Clang that can load the plugin.
const fs::path& clang_headers();

// These throw Refusal, naming the file and the cause.
std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view text);

// 32 hexadecimal digits.
std::string digest(const Arguments& parts);

// A new folder that goes away with this object, even on Ctrl-C.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  fs::path new_file(std::string_view extension);

 private:
  DeferredInterruption interruption_;
  fs::path folder_;
  int files_ = 0;
};

// A running program.
class Job {
 public:
  // With a `log`, standard error goes there; and so does standard output, if `all_output`.
  explicit Job(const Arguments& command, fs::path log = {}, bool all_output = false);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();  // ends a program that nobody has waited for

  struct Result {
    bool succeeded;
    std::string log;

    // The text of the log's first error message, from after its colour codes.
    [[nodiscard]] llvm::StringRef first_error() const;
  };
  Result wait();

 private:
  llvm::sys::ProcessInfo process_;
  fs::path log_;
};

}  // namespace ascsim::compiler
