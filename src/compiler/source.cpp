// Builds Clang's command for each pass, runs the passes side by side, and merges what they give.
#include "compiler/source.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>

#include "compiler/cache.h"
#include "compiler/communication.h"
#include "compiler/pass_options.h"
#include "status/refusal.h"

namespace ascsim::compiler {
namespace {

using llvm::StringRef;

Arguments chip_macros(const Invocation& invocation, Side side) {
  const chips::Architecture& chip = *invocation.model->architecture;
  const uint32_t flags = invocation.kernel_flags;
  Arguments macros;
  const auto define = [&](std::string_view name, int64_t value = 1) {
    macros.push_back(fmt::format("-D{}={}", name, value));
  };
  define("__ASCSIM__");
  define("__ASCSIM_ARCH__", chip.number);
  if ((flags & abi::simt) != 0) define("__ASCSIM_SIMT__");
  define(
      "__ASCSIM_UB_SIZE__",
      chip.usable_ub((flags & abi::no_api_reserve) == 0, (flags & abi::no_stack_reserve) == 0) - chip.message_reserve);
  define("__ASCSIM_L1_SIZE__", chip.l1 - chip.message_reserve);
  define("__ASCSIM_L0A_SIZE__", chip.l0a);
  define("__ASCSIM_L0B_SIZE__", chip.l0b);
  define("__ASCSIM_L0C_SIZE__", chip.l0c);
  define("__ASCSIM_BT_SIZE__", chip.bias);
  define(side == Side::host ? "__NPU_HOST__" : "__NPU_DEVICE__");
  if (side == Side::host) return macros;
  const std::string_view core = side == Side::cube ? "CUBE" : "VEC";
  define("__NPU_ARCH__", chip.number);
  define("__CCE_AICORE__", chip.aicore_version);
  define(fmt::format("__DAV_{}__", core));
  define(fmt::format("__DAV_C{}_{}__", chip.aicore_version, core));
  return macros;
}

// What the precompiled header and the pass that uses it must agree on.
Arguments language_flags(const Invocation& invocation, Side side) {
  const Installation& own = installation();
  // An installed CUDA would change the launch ABI, so Clang is pointed at a folder that holds none.
  Arguments flags{"-x",
                  "cuda",
                  "--cuda-host-only",
                  "-nocudainc",
                  "-nocudalib",
                  "--no-offload-new-driver",
                  "--cuda-path=" + (own.root / "no-cuda").string(),
                  "-nobuiltininc",
                  "-U__CUDA__",
                  "-U__CUDA_ARCH__",
                  "-std=gnu++17",
                  "-fPIC",
                  "-Qunused-arguments"};
  flags += include_flags();
  flags += {"-isystem", clang_headers()};
  flags += chip_macros(invocation, side);
  flags += {"-Wno-undefined-internal"};  // as a dynamic array in an unnamed namespace is
  if (side == Side::host) {
    flags += {invocation.optimisation.empty() ? "-O0" : invocation.optimisation};
    return flags;
  }
  // As with the vendor's compiler, device code is optimised by default; but -g alone keeps its variables visible.
  flags += {!invocation.optimisation.empty() ? invocation.optimisation : invocation.debug ? "-O0" : "-O2"};
  flags += {"-Xclang",
            "-fcuda-is-device",
            "-fno-finite-loops",
            "-fno-strict-return",
            "-fno-math-errno",
            "-fno-plt",
            "-ffp-contract=off",
            "-fno-strict-aliasing",
            "-fwrapv",
            "-fno-delete-null-pointer-checks",
            "-fno-threadsafe-statics",
            "-fno-discard-value-names"};
  return flags;
}

// The user's flags that change how the prelude parses. Other macros come after it, and cannot disturb it.
bool shapes_prelude(StringRef flag) {
  if (flag.consume_front("-D") || flag.consume_front("-U")) {
    return flag.starts_with("_") || flag.starts_with("ASCENDC_") || flag.starts_with("NDEBUG") ||
           flag.starts_with("K_MAX_");
  }
  return flag.starts_with("-f") || (flag.starts_with("-m") && flag != "-mllvm") || flag.starts_with("-std") ||
         flag.starts_with("--std=") || flag == "-pthread" || flag.starts_with("--gcc-") ||
         flag.starts_with("--sysroot=") || flag.starts_with("--target=");
}

// Flags that would hide which code is the API's, or put calls of a host library into device code.
bool is_for_host_only(StringRef flag) {
  static const llvm::Regex host_only(
      "^(-f(stack-protector|sanitize|profile|[a-z-]*(coverage|-prefix-map=)).*|--?coverage|-pg|-g0)$");
  return host_only.match(flag);
}

// The headers need C++17, which takes older code too; and objects are always fit for a shared library.
bool is_overruled(StringRef flag) {
  static const llvm::Regex overruled(R"(^(-std=(c|gnu)\+\+(98|03|0x|11|1y|14)|-fno-(pic|PIC|pie|PIE)|-flto.*)$)");
  return overruled.match(flag);
}

Arguments users_flags(const Invocation& invocation, Side side) {
  Arguments flags = invocation.clang_flags;
  std::erase_if(flags,
                [&](StringRef flag) { return is_overruled(flag) || (side != Side::host && is_for_host_only(flag)); });
  return flags;
}

std::string plugin_option(std::string_view name, const auto& value) {
  return fmt::format("-fplugin-arg-ascsim-{}={}", name, value);
}

fs::path prelude() { return installation().include / "ascsim/prelude.h"; }

class Pass {
 public:
  Pass(const Invocation& invocation, Side side, const Arguments& shared, Scratch& scratch)
      : object(scratch.new_file(".o")), dependencies(scratch.new_file(".d")), log_(scratch.new_file(".log")) {
    command_ = {installation().clang, "-fplugin=" + installation().plugin.string(),
                plugin_option("side", static_cast<int>(side))};
    command_ += language_flags(invocation, side);
    const Arguments users = users_flags(invocation, side);
    precompile_ = command_;
    llvm::copy_if(users, std::back_inserter(precompile_), shapes_prelude);
    if (!invocation.library_header.empty())
      precompile_ += {"-include", prelude(), "-include", invocation.library_header};
    // On a full disk Clang would leave a temporary file of its own, and the disk would stay full.
    precompile_ += {"-S", "-Xclang", "-emit-pch", "-fno-temp-file", prelude()};

    if (llvm::sys::Process::StandardErrHasColors()) command_ += {"-fcolor-diagnostics"};
    // Whether this machine's optimiser can follow `#pragma unroll` says nothing about the chip's.
    // It follows it only for small loops: a nest of them, with a check for each access, can take minutes to build.
    if (side != Side::host) command_ += {"-Wno-pass-failed", "-mllvm", "-pragma-unroll-threshold=300"};
    // The vendor's older Clang takes `object.template call()`, and samples write it.
    command_ += {"-Wno-missing-template-arg-list-after-template-kw"};
    command_ += users;
    if (!invocation.debug) command_ += {"-gline-tables-only"};
    // The host pass skips device code, so the vector pass, which sees everything, is the one to warn.
    if (side != Side::vector) command_ += {"-Wno-unused", "-Wno-unneeded-internal-declaration"};
    if (!invocation.dependency_flags.empty()) command_ += {"-MF", dependencies};
    command_ += shared;
    command_ += {"-o", object};
  }

  void start() {
    header_ = cached(digest({toolchain_digest(), digest(precompile_)}) + ".pch", [&](const fs::path& path) {
      Arguments command = precompile_;
      return Job(command += {"-o", path}, log_.string() + ".pch").wait().succeeded;
    });
    // Without a cache, or if the prelude does not compile, parsing it in the open gives the result or the cause.
    Arguments command = command_;
    command.insert(command.begin() + 1, {header_ ? "-include-pch" : "-include", header_.value_or(prelude())});
    job_ = std::make_unique<Job>(command, log_);
  }

  Job::Result finish() {
    Job::Result result = job_->wait();
    if (result.succeeded || !header_) return result;
    if (!result.first_error().contains("precompiled") && !StringRef(result.log).contains(header_->filename().string()))
      return result;
    fs::remove(*header_);  // damaged, or stale as after an upgrade of the standard library
    start();
    return job_->wait();
  }

  const fs::path object;
  const fs::path dependencies;

 private:
  fs::path log_;
  Arguments command_;
  Arguments precompile_;
  std::optional<fs::path> header_;
  std::unique_ptr<Job> job_;
};

Arguments plugin_options(const Invocation& invocation, const fs::path& source) {
  const Installation& own = installation();
  Arguments flags{"-fpass-plugin=" + own.plugin.string()};
  const auto option = [&](std::string_view name, const auto& value) { flags.push_back(plugin_option(name, value)); };
  option("model", invocation.model->name);
  option("arch", invocation.model->architecture->number);
  option("kernel_flags", invocation.kernel_flags);
  option("unit", digest({fs::absolute(source), digest(invocation.clang_flags), std::string(invocation.model->name)})
                     .substr(0, 16));
  option("include_dir", own.include.string());
  option("separate", invocation.separate ? 1 : 0);
  option("aicpu_interface", invocation.aicpu_interface ? 1 : 0);
  option("keep_debug_info", invocation.debug ? 1 : 0);
  return flags;
}

Arguments shared_flags(const Invocation& invocation, const fs::path& source, const fs::path& object,
                       const fs::path& cube_marker) {
  Arguments flags = plugin_options(invocation, source);
  flags += {plugin_option("cube_marker", cube_marker.string()), "-c", source};
  flags += invocation.dependency_flags;
  const auto names_target = [](StringRef flag) { return flag == "-MT" || flag == "-MQ"; };
  if (!invocation.dependency_flags.empty() && llvm::none_of(invocation.dependency_flags, names_target))
    flags += {"-MQ", object};
  return flags;
}

}  // namespace

Arguments include_flags() {
  return {"-isystem", installation().include, "-isystem", installation().lib / "ascsim/include"};
}

int failure(const Job::Result& result) {
  llvm::errs() << result.log;
  const StringRef error = result.first_error();
  if (error.contains("unknown argument") || error.contains("unsupported option")) return exit_status::usage;
  // Host sources are compiled without the plugin, which would have said this.
  if (const StringRef name = missing_communication(error); !name.empty()) {
    llvm::errs() << "error: ascsim does not support '" << name << "' " << unsupported_tag << "\n";
    return exit_status::unsupported;
  }
  return error.contains(unsupported_tag) ? exit_status::unsupported : exit_status::failed;
}

int compile_source(const Invocation& invocation, const fs::path& source, const fs::path& object) {
  Scratch scratch;
  const fs::path cube_marker = scratch.new_file(".cube");
  const Arguments shared = shared_flags(invocation, source, object, cube_marker);
  Pass host(invocation, Side::host, shared, scratch);
  Pass vector(invocation, Side::vector, shared, scratch);
  Pass cube(invocation, Side::cube, shared, scratch);
  host.start();
  vector.start();
  const Job::Result of_host = host.finish();
  const Job::Result of_vector = vector.finish();
  // The vector pass parses host code too, so its diagnostics nearly always include the others'.
  if (!of_vector.succeeded) return failure(of_vector);
  if (!of_host.succeeded) return failure(of_host);

  std::vector<const Pass*> passes{&host, &vector};
  if (invocation.separate || fs::exists(cube_marker)) {
    cube.start();
    if (const Job::Result of_cube = cube.finish(); !of_cube.succeeded) return failure(of_cube);
    passes.push_back(&cube);
  }
  llvm::errs() << (of_vector.log.empty() ? of_host.log : of_vector.log);
  if (invocation.goal == Invocation::Goal::syntax) return 0;

  Arguments merge{"ld", "-r", "-o", object};
  std::string rules;
  for (const Pass* pass : passes) {
    merge.push_back(pass->object);
    if (fs::exists(pass->dependencies)) rules += read_file(pass->dependencies);
  }
  if (!rules.empty() && (invocation.goal == Invocation::Goal::objects || !invocation.dependency_file.empty())) {
    write_file(invocation.dependency_file.empty() ? fs::path(object).replace_extension(".d")
                                                  : fs::path(invocation.dependency_file),
               rules);
  }
  return Job(merge).wait().succeeded ? 0 : exit_status::failed;
}

Arguments aicpu_flags(const Invocation& invocation, const fs::path& source) {
  const Installation& own = installation();
  Arguments flags{"-fplugin=" + own.plugin.string(), plugin_option("side", static_cast<int>(Side::aicpu))};
  flags += plugin_options(invocation, source);
  // Vectors would read and write through masks, which the pass does not see.
  flags += {"-include", own.include / "ascsim/aicpu.h", "-fno-vectorize", "-fno-slp-vectorize", "-fno-finite-loops"};
  flags += {"-fno-strict-return"};  // documented: a kernel need not return anything
  if (!invocation.debug) flags += {"-gline-tables-only"};
  return flags;
}

Arguments reading_flags(const Invocation& invocation) {
  Arguments flags = language_flags(invocation, Side::vector);
  flags += users_flags(invocation, Side::vector);
  return flags += {"-include", prelude()};
}

Arguments editing_flags(const Invocation& invocation) {
  Arguments flags = language_flags(invocation, Side::vector);
  // All code is read as the host's, which lifts the limits that CUDA puts on device code.
  const auto device = std::ranges::find(flags, "-fcuda-is-device");
  flags.erase(device - 1, device + 1);
  flags += users_flags(invocation, Side::vector);
  return flags += {"-ferror-limit=0", "-Wno-missing-template-arg-list-after-template-kw", "-include",
                   installation().include / "ascsim/editor.h"};
}

}  // namespace ascsim::compiler
