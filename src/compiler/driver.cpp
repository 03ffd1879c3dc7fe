// Takes a command line from sources to objects, libraries or an executable.
#include "compiler/driver.h"

#include <fmt/format.h>
#include <llvm/Support/Process.h>

#include <algorithm>

#include "compiler/frontend/wording.h"
#include "compiler/source.h"
#include "status/refusal.h"

namespace ascsim::compiler {
namespace {

using Goal = Invocation::Goal;
using Kind = Input::Kind;

constexpr std::string_view help = R"(Usage: ascsim cc [FLAG...] FILE...      (also installed as bisheng)

Compiles Ascend C (.asc, .cce), AI CPU kernels (.aicpu), C and C++ for this machine's CPU.

  -o FILE                  where to write the result
  --npu-arch=ARCH          dav-2201 (the default) or dav-3510
  --npu-soc=MODEL          a model such as Ascend910B3, which sets the core count
  --enable-simt            the kernels are SIMT ones, launched with <<<grid, threads, bytes, stream>>>
  -c                       compile to object files
  -dc                      the same, with device functions that other sources may call
  -shared                  build a shared library
  -lib                     build a static library
  -x asc, -x aicpu         read the files that follow as Ascend C, or as AI CPU code
  -g                       add debug information; without -O, device code is then not optimised
  --cce-auto-sync=on|off   whether the compiler orders scalar and vector accesses (the default is on)
  --print-clang-flags      print the flags with which Clang's tools read Ascend C

Every other flag goes to Clang.
)";

int run(const Arguments& command) { return Job(command).wait().succeeded ? 0 : exit_status::failed; }

Arguments host_command(const Invocation& invocation, const Input& source) {
  Arguments command{installation().clang, "-Qunused-arguments", "-fPIC"};
  command += include_flags();
  if (!invocation.optimisation.empty()) command.push_back(invocation.optimisation);
  command += invocation.clang_flags;
  if (source.language == "c")
    std::erase_if(command, [](const std::string& flag) {
      return flag.starts_with("-std=") && flag.find("++") != std::string::npos;
    });
  if (source.kind == Kind::aicpu_source) command += aicpu_flags(invocation, source.text);
  command += invocation.dependency_flags;
  if (!invocation.dependency_file.empty()) command += {"-MF", invocation.dependency_file};
  return command += {"-x", source.language, source.text};
}

int preprocess(const Invocation& invocation, const Input& source) {
  Arguments command{installation().clang};
  if (source.kind == Kind::ascend_c) {
    (command += reading_flags(invocation)) += {source.text};
  } else {
    command = host_command(invocation, source);
  }
  if (!invocation.output.empty()) command += {"-o", invocation.output};
  return run(command);
}

int compile_host_source(const Invocation& invocation, const Input& source, const fs::path& object) {
  Arguments command = host_command(invocation, source);
  const bool colours = llvm::sys::Process::StandardErrHasColors();
  if (colours) command.insert(command.begin() + 1, "-fcolor-diagnostics");
  Scratch scratch;
  Job::Result result = Job(command += {"-c", "-o", object}, scratch.new_file(".log")).wait();
  if (result.succeeded) {
    fmt::print(stderr, "{}", result.log);
    return 0;
  }
  // Of the documented names, host sources use the headers, the runtime and host libraries. Any other is the user's own.
  const llvm::StringRef error = result.first_error();
  std::string name = missing_name(error);
  if (!(name.ends_with(".h") || name.starts_with("acl") || name.starts_with("ACL_")) ||
      !is_lacking(name, installation().include.string()))
    name = lacking_host_name(error);
  if (!name.empty())
    result.log = result.log.substr(0, error.data() - result.log.data()) + unsupported_message(name) +
                 (colours ? "\033[0m\n" : "\n");
  return failure(result);
}

int compile_to(const Invocation& invocation, const Input& source, const fs::path& object) {
  return source.kind == Kind::ascend_c ? compile_source(invocation, source.text, object)
                                       : compile_host_source(invocation, source, object);
}

int archive(const fs::path& output, const Arguments& inputs) {
  Scratch scratch;
  Arguments command{"ar", "qcs", output};
  for (const std::string& input : inputs) {
    if (input.ends_with(".o")) command.push_back(input);
    if (!input.ends_with(".a")) continue;
    // Linkers do not look inside an archive within an archive.
    command.push_back(scratch.new_file(".o"));
    if (const int status = run({"ld", "-r", "--whole-archive", input, "-o", command.back()}); status != 0)
      return status;
  }
  fs::remove(output);
  return run(command);
}

int link(const Invocation& invocation, const Arguments& inputs) {
  const Installation& own = installation();
  const fs::path output = invocation.output.empty() ? "a.out" : invocation.output;
  if (invocation.goal == Goal::static_library) return archive(output, inputs);
  // The vendor's library names are linker scripts in lib64/ that stand for ours. They come first, so that a CANN
  // on the search path cannot win.
  Arguments command{own.clang, "-Qunused-arguments", "-o", output, "-L", own.root / "lib64", "-L", own.lib};
  if (invocation.goal == Goal::shared_library) command.emplace_back("-shared");
  command += invocation.clang_flags;
  command += inputs;
  return run(command += {"-lascsim", "-Xlinker", "-rpath", "-Xlinker", own.lib});
}

void check_inputs(const Invocation& invocation) {
  int sources = 0;
  for (const Input& input : invocation.inputs) {
    if (input.kind == Kind::linker_flag) continue;
    if (input.kind != Kind::linker_file) ++sources;
    std::error_code error;
    if (!fs::is_regular_file(input.text, error)) {
      throw Refusal(exit_status::failed,
                    fmt::format("cannot read {}: {}", input.text, error ? error.message() : "it is not a file"));
    }
    if (fs::equivalent(input.text, invocation.output, error))
      throw Refusal(exit_status::usage, fmt::format("-o would overwrite the input {}", input.text));
  }
  if (sources == 0) {
    const auto file = std::ranges::find(invocation.inputs, Kind::linker_file, &Input::kind);
    if (file == invocation.inputs.end()) throw Refusal(exit_status::usage, "no input files; see ascsim cc --help");
    if (invocation.goal >= Goal::objects)
      throw Refusal(exit_status::usage,
                    fmt::format("{} is not named like a source; -x asc reads any file as Ascend C", file->text));
  }
  if (invocation.goal == Goal::objects && sources > 1 && !invocation.output.empty()) {
    throw Refusal(exit_status::usage, "-o cannot name one object file for several sources");
  }
}

}  // namespace

int compile(const Arguments& arguments) {
  const Invocation invocation = parse_invocation(arguments);
  if (invocation.goal == Goal::help) {
    fmt::print("{}", help);
    return 0;
  }
  if (invocation.goal == Goal::flags) {
    fmt::print("{}\n", fmt::join(reading_flags(invocation), "\n"));
    return 0;
  }
  if (invocation.goal == Goal::query) {
    if (std::ranges::count(arguments, "--version") != 0) fmt::print("ascsim {}, on\n", ASCSIM_VERSION);
    std::fflush(stdout);
    Arguments command{installation().clang};
    return run(command += invocation.clang_flags);
  }
  check_inputs(invocation);
  clang_headers();  // refuses the wrong Clang, whatever the kind of source

  Scratch scratch;
  Arguments linked;
  for (const Input& input : invocation.inputs) {
    if (input.kind == Kind::linker_file || input.kind == Kind::linker_flag) {
      linked.push_back(input.text);
      continue;
    }
    fs::path object = scratch.new_file("-" + fs::path(input.text).stem().string() + ".o");
    if (invocation.goal == Goal::objects) {
      object = invocation.output.empty() ? fs::path(input.text).filename().replace_extension(".o")
                                         : fs::path(invocation.output);
    }
    const int status =
        invocation.goal == Goal::preprocess ? preprocess(invocation, input) : compile_to(invocation, input, object);
    if (status != 0) return status;
    linked.push_back(object);
  }
  return invocation.goal < Goal::objects ? link(invocation, linked) : 0;
}

}  // namespace ascsim::compiler
