// Temporary files, and the compiler's process.
#include "runtime/toolchain.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "runtime/errors.h"

namespace ascsim::runtime {
namespace {

namespace fs = std::filesystem;

std::string cause(int error = errno) { return std::generic_category().message(error); }

fs::path find_root() {
  Dl_info info{};
  std::error_code ignored;
  if (dladdr(reinterpret_cast<const void*>(&find_root), &info) == 0) return {};
  return fs::canonical(info.dli_fname, ignored).parent_path().parent_path();
}

// Found as the library loads, since its path may be relative to a folder that the program later leaves.
const fs::path& root = *new fs::path(find_root());

pid_t spawn(std::vector<std::string> words, const fs::path& log) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  // The compiler waits for its own children, even if the program ignores its.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers.front(), &files, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw Error(ACL_ERROR_RT_INTERNAL_ERROR, "cannot run {}: {}", words.front(), cause(error));
  return child;
}

// Nothing if the program has taken or discarded the status.
std::optional<int> wait_for(pid_t child) {
  DeferredInterruption::await(child);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return std::nullopt;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

const fs::path& installation() { return root; }

std::string read_file(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error))
    throw Error(ACL_ERROR_RT_FILE_OPEN, "cannot read {}: {}", path.string(),
                error ? error.message() : "it is not a file");
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(ACL_ERROR_RT_FILE_OPEN, "cannot read {}: {}", path.string(), cause());
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

Workshop::Workshop() {
  const char* base = std::getenv("TMPDIR");
  std::string pattern = fs::absolute(base == nullptr || *base == '\0' ? "/tmp" : base) / "ascsim-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    throw Error(ACL_ERROR_RT_FILE_WRITE, "cannot create the temporary folder {}: {}", pattern, cause());
  folder_ = pattern;
}

Workshop::~Workshop() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Workshop::write(std::string_view name, std::string_view contents) const {
  fs::path path = folder_ / name;
  if (!(std::ofstream(path, std::ios::binary) << contents << std::flush))
    throw Error(ACL_ERROR_RT_FILE_WRITE, "cannot write {}: {}", path.string(), cause());
  return path;
}

Workshop::Result Workshop::run(std::vector<std::string> words) const {
  const fs::path log = folder_ / "log";
  const std::optional<int> status = wait_for(spawn(std::move(words), log));
  return {status.value_or(1), read_file(log)};
}

Workshop::Result Workshop::build_library(const std::vector<std::string>& arguments) const {
  const fs::path library = folder_ / "library.so";
  // A binary's symbols are its own, whatever the program or another binary calls its.
  std::vector<std::string> words{root / "bin/ascsim", "cc", "-shared", "-Wl,-Bsymbolic", "-o", library};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Result result = run(std::move(words));
  return fs::exists(library) ? Result{0, result.log, read_file(library)} : result;
}

}  // namespace ascsim::runtime
