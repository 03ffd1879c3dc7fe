// Reads the vendor compiler's command line. What is not its own is Clang's.
#include "compiler/invocation.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>

#include <array>
#include <optional>

#include "status/refusal.h"

namespace ascsim::compiler {
namespace {

using llvm::StringRef;
using Goal = Invocation::Goal;
using Kind = Input::Kind;

constexpr std::array flags_with_a_value{"-I",         "-D",       "-U",       "-isystem",  "-iquote",
                                        "-idirafter", "-include", "-imacros", "-isysroot", "--sysroot",
                                        "-Xclang",    "-mllvm",   "-target",  "-B"};
constexpr std::array linker_flags_with_a_value{"-Xlinker", "-z", "-u", "-e", "-T", "-rpath"};

constexpr llvm::StringLiteral interface_flag = "--cce-aicpu-launch-with-interface";

// Flags that steer the chip's code generator, or its debugging tools, and change no result.
constexpr std::array chip_tuning{"--sanitizer",       "--cce-simd-vf-fusion", "--cce-res-usage",
                                 "--cce-aicore-lang", "--cce-enable-print",   "--cce-enable-sanitizer",
                                 "--cce-long-call",   "--cce-long-scbz",      "--cce-disable-kernel-global-attr-check",
                                 "--cce-fatobj-link", "--cce-mask-opt",       "--cce-aicore-input-parameter-size",
                                 "--cce-aicore-only"};

bool one_of(StringRef text, llvm::ArrayRef<const char*> choices) { return llvm::is_contained(choices, text); }

// Whether an -mllvm option is one of the chip's code generator.
bool is_code_generators(StringRef option) { return option.starts_with("-cce-") || option == "-api-deps-filter"; }

[[noreturn]] void unsupported(StringRef what) {
  throw Refusal(exit_status::unsupported, fmt::format("ascsim does not support {}", what.str()));
}

const chips::Model* model_named(StringRef name) {
  if (const chips::Model* model = chips::find_model(name)) return model;
  if (chips::is_unsupported(name)) unsupported("the chip " + name.str() + "; it has dav-2201 and dav-3510");
  std::string known = "dav-2201, dav-3510";
  for (const chips::Model& model : chips::models()) known += fmt::format(", {}", model.name);
  throw Refusal(exit_status::usage, fmt::format("unknown chip '{}'; the known ones are {}", name.str(), known));
}

class Parser {
 public:
  explicit Parser(const Arguments& arguments) {
    for (const std::string& argument : arguments) words_.push_back(argument.c_str());
    if (llvm::Error error =
            llvm::cl::ExpansionContext(allocator_, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words_)) {
      throw Refusal(exit_status::usage, llvm::toString(std::move(error)));
    }
  }

  Invocation parse() {
    while (next_ < words_.size()) {
      word_ = words_[next_++];
      if (!word_.starts_with("-")) {
        add_file();
      } else if (!take_goal() && !take_aicpu_flag() && !take_chip_flag() && !take_linker_flag() &&
                 !take_dependency_flag()) {
        take_clang_flag();
      }
    }
    // The architecture wins over the model, as documented.
    if (architecture_ != nullptr) result_.model = architecture_;
    if (soc_ && (architecture_ == nullptr || !chips::is_unsupported(*soc_) || chips::find_model(*soc_) != nullptr)) {
      const chips::Model* model = model_named(*soc_);
      if (architecture_ == nullptr || model->architecture == architecture_->architecture) result_.model = model;
    }
    if ((result_.kernel_flags & abi::simt) != 0 && result_.model->architecture->simt.block_threads == 0)
      throw Refusal(exit_status::failed, "dav-2201 has no SIMT; --enable-simt needs --npu-arch=dav-3510");
    return std::move(result_);
  }

 private:
  std::string next_word() {
    if (next_ == words_.size()) throw Refusal(exit_status::usage, fmt::format("{} needs a value", word_.str()));
    return words_[next_++];
  }

  // The value of `-oFILE` or `-o FILE`; for a long flag, of `--flag=VALUE` or `--flag VALUE`.
  std::optional<std::string> value_of(StringRef flag) {
    if (word_ == flag) return next_word();
    StringRef rest = word_;
    if (!rest.consume_front(flag) || (flag.starts_with("--") && !rest.consume_front("="))) return std::nullopt;
    return rest.str();
  }

  void add_file() {
    const StringRef extension = llvm::sys::path::extension(word_);
    std::string language = language_;
    if (language.empty() && one_of(extension, {".asc", ".cce"})) language = "asc";
    if (language.empty() && one_of(extension, {".cpp", ".cc", ".cxx", ".C"})) language = "c++";
    if (language.empty() && extension == ".c") language = "c";
    if (language.empty() && extension == ".aicpu") language = "aicpu";
    // Objects after `-x asc` still go to the linker.
    if (language.empty() || one_of(extension, {".o", ".a", ".so"})) {
      result_.inputs.push_back({Kind::linker_file, word_.str()});
    } else if (language == "aicpu") {
      result_.inputs.push_back({Kind::aicpu_source, word_.str(), "c++"});
    } else {
      result_.inputs.push_back(
          {one_of(language, {"asc", "cce"}) ? Kind::ascend_c : Kind::host_source, word_.str(), language});
    }
  }

  bool take_goal() {
    const auto set = [&](Goal goal) {
      result_.goal = std::max(result_.goal, goal);  // the earliest stop wins
      return true;
    };
    if (word_ == "-dc") result_.separate = true;
    if (one_of(word_, {"-c", "-dc"})) return set(Goal::objects);
    if (one_of(word_, {"-shared", "--shared"})) return set(Goal::shared_library);
    if (one_of(word_, {"-lib", "--cce-build-static-lib"})) return set(Goal::static_library);
    if (word_ == "--print-clang-flags") return set(Goal::flags);
    if (word_ == "-fsyntax-only") return set(Goal::syntax);
    if (one_of(word_, {"-help", "--help", "-h"})) return set(Goal::help);
    if (one_of(word_, {"-S", "-emit-llvm", "-static"}) || word_.ltrim('-').starts_with("save-temps"))
      unsupported(word_);
    const bool query = word_ == "--version" || word_.starts_with("-print-") || word_.starts_with("-dump");
    if (!query && !one_of(word_, {"-E", "-M", "-MM"})) return false;
    result_.clang_flags.push_back(word_.str());
    return set(query ? Goal::query : Goal::preprocess);
  }

  // The device's libraries are for its ARM cores. The host's stand in for the standard ones, so no folder matters.
  bool take_aicpu_flag() {
    StringRef library = word_;
    if (word_ != interface_flag && library.consume_front("--cce-aicpu-l")) {
      if (!one_of(library, {"aicpu_api", "c", "c_sec", "dl", "m", "pthread", "stdc++"}))
        unsupported("the AI CPU library " + library.str());
      return true;
    }
    result_.aicpu_interface |= word_ == interface_flag;
    return word_ == interface_flag || word_.starts_with("--cce-aicpu-L");
  }

  bool take_chip_flag() {
    const auto [name, value] = word_.split('=');
    if (const auto arch = value_of("--npu-arch")) {
      architecture_ = model_named(*arch);
    } else if (const auto soc = value_of("--npu-soc")) {
      soc_ = soc;
    } else if (const auto core = value_of("--cce-aicore-arch")) {
      const StringRef text = *core;
      if (!text.starts_with("dav-c220") && !text.starts_with("dav-c310")) unsupported("the core " + *core);
      architecture_ = model_named(text.starts_with("dav-c220") ? "dav-2201" : "dav-3510");
    } else if (const auto mode = value_of("--run-mode")) {
      if (!one_of(*mode, {"npu", "sim", "cpu"})) throw Refusal(exit_status::usage, "--run-mode takes npu, sim or cpu");
    } else if (name == "--cce-auto-sync") {
      if (!one_of(value, {"", "on", "off"})) throw Refusal(exit_status::usage, "--cce-auto-sync takes on or off");
      result_.kernel_flags = (result_.kernel_flags & ~abi::auto_sync) | (value == "off" ? 0 : abi::auto_sync);
    } else if (word_ == "--enable-simt") {
      result_.kernel_flags |= abi::simt;
    } else if (word_ == "--cce-disable-asc-reserved-ubuf") {
      result_.kernel_flags |= abi::no_api_reserve;
    } else if (word_ == "--cce-disable-vf-stack-reserved-ubuf") {
      result_.kernel_flags |= abi::no_stack_reserve;
    } else if (word_ == "-mllvm" && next_ < words_.size() && is_code_generators(words_[next_])) {
      ++next_;
    } else if (!one_of(name, chip_tuning)) {
      if (name.starts_with("--cce-")) unsupported(name);
      return false;
    }
    return true;
  }

  bool take_linker_flag() {
    const auto add = [&](std::string text) { result_.inputs.push_back({Kind::linker_flag, std::move(text)}); };
    if (const auto library = value_of("-l")) {
      add("-l" + *library);
    } else if (const auto folder = value_of("-L")) {
      add("-L" + *folder);
    } else if (one_of(word_, linker_flags_with_a_value)) {
      add(word_.str());
      add(next_word());
    } else if (word_.starts_with("-Wl,")) {
      add(word_.str());
    } else {
      return false;
    }
    return true;
  }

  bool take_dependency_flag() {
    if (const auto file = value_of("-MF")) {
      result_.dependency_file = *file;
    } else if (one_of(word_, {"-MT", "-MQ"})) {
      result_.dependency_flags += {word_.str(), next_word()};
    } else if (one_of(word_, {"-MD", "-MMD", "-MP"})) {
      result_.dependency_flags.push_back(word_.str());
    } else {
      return false;
    }
    return true;
  }

  void take_clang_flag() {
    if (const auto output = value_of("-o")) {
      result_.output = *output;
    } else if (const auto language = value_of("-x")) {
      language_ = *language == "none" ? "" : *language;
    } else if (const auto header = value_of("--precompile")) {
      result_.library_header = *header;
    } else if (word_.starts_with("-O")) {
      result_.optimisation = word_;
    } else if (one_of(word_, {"-D", "-U", "-I"})) {
      result_.clang_flags.push_back(word_.str() + next_word());
    } else {
      if (word_.starts_with("-g") && !word_.starts_with("-gno-")) result_.debug = word_ != "-g0";
      result_.clang_flags.push_back(word_.str());
      if (one_of(word_, flags_with_a_value)) result_.clang_flags.push_back(next_word());
    }
  }

  llvm::BumpPtrAllocator allocator_;
  llvm::SmallVector<const char*> words_;
  size_t next_ = 0;
  StringRef word_;
  std::string language_;
  const chips::Model* architecture_ = nullptr;
  std::optional<std::string> soc_;
  Invocation result_;
};

}  // namespace

Invocation parse_invocation(const Arguments& arguments) { return Parser(arguments).parse(); }

}  // namespace ascsim::compiler
