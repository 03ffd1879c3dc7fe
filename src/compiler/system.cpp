// Thin wrappers over LLVM's support library that turn its failures into Error.
#include "compiler/system.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <utility>

#include "status/refusal.h"

namespace ascsim::compiler {
namespace {

constexpr const char* clang_variable = "ASCSIM_CLANG";
constexpr uintmax_t nearly_full = 1 << 20;  // free bytes; a compiler that fails has removed what it wrote

fs::path find_clang() {
  const std::string chosen = llvm::sys::Process::GetEnv(clang_variable).value_or("");
  if (chosen.empty() && llvm::sys::fs::can_execute(ASCSIM_CLANG)) return ASCSIM_CLANG;
  const std::string name = chosen.empty() ? "clang++-22" : chosen;
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
  return found ? fs::absolute(*found) : fs::path(name);
}

// What is wrong with this machine never has the status of a source that does not compile.
[[noreturn]] void refuse_toolchain(std::string_view problem) {
  throw Refusal(exit_status::usage,
                fmt::format("{}; run `apt install clang-22`, or `micromamba create -p DIR -c conda-forge clangxx=22` "
                            "and set {}=DIR/bin/clang++",
                            problem, clang_variable));
}

// conda-forge's Clang comes with a linker that suits its libraries, and need not be on PATH.
std::string find_program(const std::string& name) {
  const std::string beside_clang = installation().clang.parent_path();
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name, {beside_clang});
  if (!program) program = llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program)) refuse_toolchain("cannot find " + name);
  return *program;
}

void stop_if_interrupted() {
  if (DeferredInterruption::pending()) throw Refusal(exit_status::failed, "");
}

}  // namespace

const Installation& installation() {
  static const Installation found = [] {
    const fs::path root = fs::canonical("/proc/self/exe").parent_path().parent_path();
    return Installation{root, fs::weakly_canonical(root / "include"), root / "lib",
                        root / "lib/ascsim/ascsim_plugin.so", find_clang()};
  }();
  return found;
}

const fs::path& clang_headers() {
  static const fs::path found = []() -> fs::path {
    const fs::path& clang = installation().clang;
    if (clang == ASCSIM_CLANG) return ASCSIM_CLANG_INCLUDE;
    Scratch scratch;
    const Job::Result result = Job({clang, "-print-resource-dir"}, scratch.new_file(".log"), true).wait();
    const fs::path resources = llvm::StringRef(result.log).trim().str();
    if (!result.succeeded || resources.filename() != "22") refuse_toolchain(clang.string() + " is not Clang 22");
    return resources / "include";
  }();
  return found;
}

std::string read_file(const fs::path& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer)
    throw Refusal(exit_status::failed, fmt::format("cannot read {}: {}", path.string(), buffer.getError().message()));
  return (*buffer)->getBuffer().str();
}

void write_file(const fs::path& path, std::string_view text) {
  if (path == "/dev/null") return;  // for which LLVM makes another kind of stream
  llvm::Error error = llvm::writeToOutput(path.string(), [&](llvm::raw_ostream& out) {
    out << text;
    // LLVM aborts if a file's stream goes away with an error, such as that of a full disk.
    auto& file = static_cast<llvm::raw_fd_ostream&>(out);
    file.flush();
    const std::error_code failure = file.error();
    file.clear_error();
    return failure ? llvm::createFileError(path.string(), failure) : llvm::Error::success();
  });
  if (error) throw Refusal(exit_status::usage, "cannot write " + llvm::toString(std::move(error)));
}

std::string digest(const Arguments& parts) {
  const llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(llvm::join(parts, llvm::StringRef("\0", 1))));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Scratch::Scratch() {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("ascsim", path)) {
    throw Refusal(exit_status::usage, "cannot create a temporary folder: " + error.message());
  }
  folder_ = path.c_str();
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Scratch::new_file(std::string_view extension) { return folder_ / fmt::format("{}{}", ++files_, extension); }

Job::Job(const Arguments& command, fs::path log, bool all_output) : log_(std::move(log)) {
  stop_if_interrupted();
  const std::string program = find_program(command.front());
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  const std::optional<llvm::StringRef> errors =
      log_.empty() ? std::nullopt : std::optional<llvm::StringRef>(log_.native());
  if (errors) fs::remove(log_);  // LLVM would write over its start and keep the rest
  std::string failure;
  process_ = llvm::sys::ExecuteNoWait(program, words, std::nullopt,
                                      {std::nullopt, all_output ? errors : std::nullopt, errors}, 0, &failure);
  if (process_.Pid == 0) throw Refusal(exit_status::usage, fmt::format("cannot run {}: {}", program, failure));
}

Job::~Job() {
  if (process_.Pid == 0) return;
  kill(process_.Pid, SIGTERM);
  llvm::sys::Wait(process_, std::nullopt);
}

llvm::StringRef Job::Result::first_error() const {
  llvm::StringRef message = llvm::StringRef(log).split("error: ").second.split('\n').first;
  while (message.starts_with("\033[")) message = message.split('m').second;
  return message;
}

Job::Result Job::wait() {
  std::string failure;
  DeferredInterruption::await(process_.Pid);
  const int status = llvm::sys::Wait(std::exchange(process_, {}), std::nullopt, &failure).ReturnCode;
  stop_if_interrupted();
  Result result{status == 0, log_.empty() ? "" : read_file(log_)};
  if (status < 0) result.log += "ascsim: error: a compiler process died: " + failure + "\n";
  if (std::error_code ignored; status != 0 && !log_.empty() && fs::space(log_, ignored).available < nearly_full) {
    llvm::errs() << result.log;
    refuse_use("the disk of {} is full; TMPDIR names another folder for temporary files",
               log_.parent_path().parent_path().string());
  }
  return result;
}

}  // namespace ascsim::compiler
