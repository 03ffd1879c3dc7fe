// Replaces the files of a profile together, and touches no others.
#include "report/profile/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <functional>

#include "report/compiler_form.h"
#include "report/profile/format.h"
#include "report/profile/views.h"
#include "report/text.h"
#include "status/interruption.h"

namespace ascsim::report {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view page_file = "report.html";

struct File {
  std::string_view name;
  std::string_view mark;  // near its start, which tells it from another program's file of that name
  std::function<void(std::ostream&, const Launches&, std::span<const Entry>)> write;
};

std::vector<File> files() {
  std::vector<File> all{
      {page_file, profile_format, write_page},
      {"trace.json", profile_format, [](std::ostream& out, const Launches& run, auto) { write_trace(out, run); }},
      {summary_file, profile_format, [](std::ostream& out, const Launches& run, auto) { write_summary(out, run); }}};
  for (const std::string_view name : table_names())
    all.push_back(
        {name, ",launch", [name](std::ostream& out, const Launches& run, auto) { write_table(out, name, run); }});
  return all;
}

[[noreturn]] void refuse(const fs::path& folder, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot write the profile to {}: {}", short_path(folder), cause));
}

[[noreturn]] void refuse(const fs::path& folder, int error) { refuse(folder, std::generic_category().message(error)); }

bool may_replace(const fs::path& path, std::string_view mark) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return true;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string start(4096, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(mark) != std::string::npos || fs::is_empty(path, ignored);
}

// New files under other names. Processes that share the folder take turns, so that their files do not mix.
class Drafts {
 public:
  explicit Drafts(fs::path folder)
      : folder_(std::move(folder)), lock_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    flock(lock_, LOCK_EX);  // some file systems have no locks, and one process needs none
  }
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    for (const std::string_view name : names_) unlink(draft(name).c_str());
    close(lock_);
  }

  void add(const File& file, const Launches& launches, std::span<const Entry> findings) {
    names_.push_back(file.name);
    unlink(draft(file.name).c_str());  // a process that was killed may have left one
    std::ofstream out(draft(file.name), std::ios::binary);
    if (!out) refuse(folder_, errno);
    file.write(out, launches, findings);
    out.close();
    if (!out) refuse(folder_, errno);
  }

  void publish() {
    for (const std::string_view name : names_) {
      if (rename(draft(name).c_str(), (folder_ / name).c_str()) != 0) refuse(folder_, errno);
    }
  }

 private:
  [[nodiscard]] fs::path draft(std::string_view name) const { return folder_ / fmt::format(".ascsim-draft-{}", name); }

  fs::path folder_;
  int lock_;
  std::vector<std::string_view> names_;
};

}  // namespace

void ProfileFolder::prepare(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_directory(path, error)) refuse(path, "it is not a folder");
  fs::create_directories(path, error);
  if (error) refuse(path, error.message());
  // Permissions alone do not tell: root has them all, in /proc too.
  std::string trial = path / ".ascsim-draft-XXXXXX";
  const int descriptor = mkostemp(trial.data(), O_CLOEXEC);
  if (descriptor < 0) refuse(path, "no file can be made there: " + std::generic_category().message(errno));
  close(descriptor);
  unlink(trial.c_str());
  for (const File& file : files()) {
    if (!may_replace(path / file.name, file.mark))
      refuse(path, fmt::format("its {} is not from an ascsim profile; move it, or choose another folder", file.name));
  }
}

ProfileFolder::ProfileFolder(fs::path path) : path_(std::move(path)) { prepare(path_); }

void ProfileFolder::add(KernelProfile kernel) { launches_.add(std::move(kernel)); }

std::string ProfileFolder::text() const { return terminal_text(launches_, wants_colour(STDERR_FILENO)); }

std::string ProfileFolder::write(std::span<const Entry> findings) const {
  if (launches_.count() == 0) {
    std::error_code ignored;
    return fmt::format("ascsim: nothing to profile: this process ran no kernel to its end on cube or vector cores{}\n",
                       fs::exists(path_ / summary_file, ignored)
                           ? fmt::format("; {} keeps an earlier profile", short_path(path_))
                           : "");
  }
  const DeferredInterruption until_drafts_are_gone;
  prepare(path_);  // the program may have removed it
  Drafts drafts(path_);
  for (const File& file : files()) drafts.add(file, launches_, findings);
  drafts.publish();
  return fmt::format("{}ascsim: these times are predicted by a model; open {} for more\n", text(),
                     short_path(path_ / page_file));
}

}  // namespace ascsim::report
