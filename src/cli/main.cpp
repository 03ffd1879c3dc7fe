// The `ascsim` command.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <optional>

#include "cli/batch.h"
#include "cli/compare.h"
#include "cli/completion.h"
#include "cli/environment.h"
#include "cli/explain.h"
#include "cli/op.h"
#include "cli/package.h"
#include "compiler/driver.h"
#include "compiler/system.h"
#include "runtime/options.h"
#include "status/refusal.h"

namespace ascsim::cli {
namespace {

using compiler::Arguments;
namespace fs = std::filesystem;

bool is_program(const fs::path& file) {
  std::string magic(4, '\0');
  std::ifstream(file, std::ios::binary).read(magic.data(), std::ssize(magic));
  return (magic == "\177ELF" || magic.starts_with("#!")) && access(file.c_str(), X_OK) == 0;
}

// Every flag that is not run's own goes to the compiler, which could not say what was meant.
void refuse_misspelled_options(const Arguments& build) {
  for (llvm::StringRef word : build) {
    if (!word.consume_front("--")) continue;
    const llvm::StringRef name = word.split('=').first;
    const auto is_near = [&](const runtime::OptionKey& key) {
      return name.edit_distance(key.name) <= std::min<size_t>(2, key.name.size() / 2);
    };
    if (std::ranges::any_of(runtime::option_keys(), is_near)) runtime::parse_options(name);
  }
}

// Tries the files before the compiler runs. Returns their absolute paths as options, for a script that changes folder.
std::string prepare_files(const runtime::Options& options, const Arguments& build) {
  for (const std::string& input : build) {
    if (std::error_code ignored; fs::equivalent(input, options.report, ignored))
      throw Refusal(exit_status::usage, fmt::format("the report would overwrite {}", input));
  }
  runtime::open_files(options);
  std::string text;
  if (!options.report.empty()) text += ":report=" + runtime::quote_value(options.report.string());
  if (!options.suppress.empty()) text += ":suppress=" + runtime::quote_value(options.suppress.string());
  if (!options.profile.empty()) text += ":profile=" + runtime::quote_value(options.profile.string());
  return text;
}

std::string inherited_options() {
  const char* text = std::getenv(runtime::options_variable);
  return text == nullptr ? "" : text;
}

[[noreturn]] void run(const CLI::App& command, Arguments arguments, std::string options) {
  Arguments build = command.remaining();
  if (build.empty()) refuse_use("{0} needs a source file or a program; see ascsim {0} --help", command.get_name());
  refuse_misspelled_options(build);
  const runtime::Options parsed = runtime::parse_options(options);
  options += prepare_files(parsed, build);
  const bool built = build.size() == 1 && is_program(build.front());
  if (!built && parsed.soc != nullptr) build.insert(build.begin(), fmt::format("--npu-soc={}", parsed.soc->name));
  const fs::path program = built ? fs::path(build.front()) : compiler::cached_executable(build);

  setenv(runtime::options_variable, options.c_str(), 1);
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words;
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  execv(program.c_str(), words.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + program.string());
}

void print_explanation(const std::optional<std::string>& kind) {
  try {
    fmt::print("{}", kind ? explain(report::parse_kind(*kind)) : list_kinds());
  } catch (const std::invalid_argument& error) {
    throw Refusal(exit_status::usage, error.what());
  }
}

void add_options(CLI::App& command, std::string& options) {
  for (const runtime::OptionKey& key : runtime::option_keys()) {
    const auto add = [&options, &key](const std::string& value) {
      options += fmt::format(":{}={}", key.name, runtime::quote_value(value));
    };
    command.add_option_function<std::string>(fmt::format("--{}", key.name), add, std::string(key.help))
        ->type_name(std::string(key.placeholder));
  }
}

CLI::App* add_run(CLI::App& app, const char* name, const char* help, std::string& options) {
  CLI::App* command = app.add_subcommand(name, help);
  command->allow_extras()->footer("After the options: [COMPILER FLAG...] FILE... [-- PROGRAM ARGUMENT...]");
  add_options(*command, options);
  return command;
}

void add_compiler_flags(CLI::App& command, Arguments& flags) {
  for (const auto& [flag, help] :
       {std::pair{"--npu-arch", "dav-2201 or dav-3510; by default, a chip that the operator declares"},
        {"--npu-soc", "A model, such as Ascend910B3"},
        {"-I", "A folder of headers"},
        {"-D", "A macro"},
        {"--flag", "Any other flag for the compiler, as in --flag=--cce-auto-sync=off"}}) {
    const auto add = [&flags, flag](const std::string& value) {
      if (flag != std::string_view("--flag")) flags.emplace_back(flag);
      flags.push_back(value);
    };
    command.add_option_function<std::string>(flag, add, help)->trigger_on_parse();
  }
}

CLI::App* add_package(CLI::App& app, PackageCommand& package) {
  CLI::App* command =
      app.add_subcommand("package", "Build and install the aclnn functions of op_host/op_kernel operators");
  command->add_option("DIR", package.folder, "The folder that has op_host and op_kernel")->required();
  command->add_option("--install-path", package.install_path, "The folder for vendors/NAME (default: ASCEND_OPP_PATH)");
  command->add_option("--vendor", package.vendor, "That NAME (default: the one in CMakePresets.json, or customize)");
  add_compiler_flags(*command, package.flags);
  return command;
}

CLI::App* add_op(CLI::App& app, OpCommand& op) {
  CLI::App* command = app.add_subcommand("op", "Build an op_host/op_kernel operator, and run it on .npy or raw files");
  command->add_option("DIR", op.folder, "The folder that has op_host and op_kernel")->required();
  command->add_option("--name", op.name, "The operator, if the folder has several");
  const auto add_list = [&](const char* flag, std::vector<std::string>& words, const char* form, const char* help) {
    command->add_option(flag, words, help)->type_name(form)->allow_extra_args(false);
  };
  add_list("--input", op.inputs, "NAME=FILE", "An input; repeat it for each tensor of a list");
  add_list("--attr", op.attributes, "NAME=VALUE", "An attribute, such as 2.5, true or 1,2,3");
  add_list("--output", op.outputs, "NAME=FILE", "Where to write an output");
  add_list("--without", op.without, "NAME", "An optional output to leave out");
  add_list("--initial", op.initial, "NAME=FILE", "What an output holds before the kernel runs");
  add_list("--expect", op.expected, "NAME=FILE", "The values that an output should have");
  command->add_option("--rtol", op.rtol, "The relative tolerance of --expect");
  command->add_option("--atol", op.atol, "Its absolute tolerance");
  add_compiler_flags(*command, op.flags);
  command->footer("A FILE may end in :TYPE, :SHAPE and :FORMAT, as in x.bin:float16:8x2048.");
  return command;
}

int dispatch(const fs::path& name, Arguments words) {
  if (name == "bisheng" || name == "ccec") return compiler::compile(words);
  if (!words.empty() && words.front() == "cc") return compiler::compile({words.begin() + 1, words.end()});
  if (name == "atc") return run_atc(words);
  if (!words.empty() && words.front() == "batch") run_batch({words.begin() + 1, words.end()});
  // For the npu_op_* functions of CMake.
  if (words.size() == 2 && words.front() == "package-step") return run_package_step(words[1]);
  // For the library and for batches: each makes its first argument a link to the result.
  if (words.size() > 2 && (words.front() == "cached-library" || words.front() == "cached-executable")) {
    const auto build = words.front() == "cached-library" ? compiler::cached_library : compiler::cached_executable;
    fs::create_symlink(build({words.begin() + 2, words.end()}), words[1]);
    return 0;
  }

  // What follows `--` is the program's.
  const auto separator = std::ranges::find(words, "--");
  const Arguments program_arguments(separator == words.end() ? separator : separator + 1, words.end());
  words.erase(separator, words.end());

  CLI::App app("Builds Ascend C programs and runs them on this machine's CPU.", "ascsim");
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);
  app.require_subcommand(0, 1);
  app.add_subcommand("cc", "Compile, with the vendor compiler's arguments")->allow_extras();
  app.add_subcommand("batch", "Judge the many cases of a manifest, here or on a Ray cluster");
  const CLI::App* env =
      app.add_subcommand("env", "Print the exports under which vendor CMake projects build: eval \"$(ascsim env)\"");
  CLI::App* explain_command = app.add_subcommand("explain", "Explain a kind of finding, or list the kinds");
  std::optional<std::string> kind;
  explain_command->add_option("KIND", kind, "As in the brackets at the end of a finding");
  std::string options;
  const CLI::App* run_command = add_run(app, "run", "Compile (cached) and run, or run a built program", options);
  CLI::App* profile =
      add_run(app, "profile", "Run, predict the time on the chip, and write a report to ./ascsim-profile", options);
  Arguments compared;
  profile->add_option("--compare", compared, "Run nothing, and show what changed from profile A to profile B")
      ->type_name("PROFILE")
      ->expected(2);
  OpCommand op;
  CLI::App* op_command = add_op(app, op);
  add_options(*op_command, options);
  PackageCommand package;
  const CLI::App* package_command = add_package(app, package);
  CLI::App* database = app.add_subcommand("compile-commands", "Add sources to ./compile_commands.json, for clangd");
  database->allow_extras()->footer(
      "After the options: [COMPILER FLAG...] FILE...\nA FILE may be a database from CMake.");
  CLI::App* completion = app.add_subcommand("completion", "Print the script with which a shell completes this command");
  std::string shell;
  completion->add_option("SHELL", shell)->required()->check(CLI::IsMember({"bash", "zsh"}));
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_status::usage;
  }
  if (app.get_subcommands().empty()) throw Refusal(exit_status::usage, "a subcommand is needed; see ascsim --help");
  if (run_command->parsed()) run(*run_command, program_arguments, inherited_options() + options);
  if (!compared.empty()) {
    if (profile->remaining_size() != 0 || !options.empty() || !program_arguments.empty())
      refuse_use("--compare takes two profiles, and no other option or file");
    // A tree of JSON allocates as it is destroyed, so no exception could leave it.
    std::set_new_handler([] {
      std::fputs("ascsim: error: the host has too little memory for these profiles\n", stderr);
      std::_Exit(exit_status::usage);
    });
    fmt::print("{}", compare_profiles(compared[0], compared[1]));
  } else if (profile->parsed()) {
    run(*profile, program_arguments, "profile=ascsim-profile:" + inherited_options() + options);
  }
  if (op_command->parsed()) return run_operator(op, inherited_options() + options);
  if (package_command->parsed()) return install_package(package);
  if (database->parsed()) compiler::update_compile_database(database->remaining());
  if (completion->parsed()) fmt::print("{}", completion_script(app, shell));
  if (env->parsed()) print_environment();
  if (explain_command->parsed()) print_explanation(kind);
  return 0;
}

int complain(int status, std::string_view message) {
  if (!message.empty()) fmt::print(stderr, "ascsim: error: {}\n", message);
  return status;
}

}  // namespace
}  // namespace ascsim::cli

int main(int argc, char** argv) {
  using namespace ascsim;
  try {
    return cli::dispatch(std::filesystem::path(argv[0]).filename(), {argv + 1, argv + argc});
  } catch (const Refusal& error) {
    return cli::complain(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return cli::complain(exit_status::usage, "the host has no more memory");
  } catch (const std::exception& error) {
    return cli::complain(exit_status::failed, error.what());
  }
}
