// The JSON form of findings, and the file that holds it.
#include "report/json.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "report/spelling.h"

namespace ascsim::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

std::string valid(std::string_view text) { return printable(text, "\t\n"); }

void add_place(Json& object, const Location& location) {
  const bool placed = !location.file.empty();
  object["file"] = placed ? Json(valid(location.file)) : Json();
  object["line"] = placed ? Json(location.line) : Json();
  object["column"] = placed && location.column != 0 ? Json(location.column) : Json();
}

Json describe(const Entry& entry) {
  const Finding& finding = entry.finding;
  Json object{{"kind", name(finding.kind)}, {"severity", name(finding.severity)}, {"message", valid(finding.message)}};
  add_place(object, finding.location);
  object["notes"] = Json::array();
  for (const Note& note : finding.notes)
    add_place(object["notes"].emplace_back(Json{{"message", valid(note.message)}}), note.location);
  object["kernel"] = finding.kernel.empty() ? Json() : Json(valid(finding.kernel));
  const CoreName& core = finding.first_core;
  object["core"] = finding.cores == 0 ? Json() : Json{{"type", core.cube ? "cube" : "vector"}, {"index", core.index}};
  object["cores"] = finding.cores;
  object["count"] = entry.count;
  object["suppressed"] = entry.suppressed;
  return object;
}

// Returns errno, or 0.
int replace_file(const fs::path& file, const std::string& text) {
  const fs::path draft = file.parent_path() / fmt::format(".ascsim-report-{}", getpid());
  std::FILE* stream = std::fopen(draft.c_str(), "we");
  if (stream == nullptr) return errno;
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (std::fclose(stream) == 0 && written && std::rename(draft.c_str(), file.c_str()) == 0) return 0;
  const int cause = errno;
  std::remove(draft.c_str());
  return cause;
}

}  // namespace

std::string to_json(std::span<const Entry> entries, bool complete) {
  Json report{{"version", format_version}, {"complete", complete}, {"findings", Json::array()}};
  for (const Entry& entry : entries) report["findings"].push_back(describe(entry));
  return report.dump(2) + "\n";
}

void write_json(const fs::path& file, std::span<const Entry> entries, bool complete) {
  const auto refusal = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("cannot write the report {}: {}", printable(file.string()), cause));
  };
  std::error_code error;
  if (fs::exists(file, error)) {
    // Renaming would replace a device or a write-protected file just as readily.
    if (!fs::is_regular_file(file, error))
      throw refusal(fs::is_directory(file, error) ? "it is a folder" : "it is not a regular file");
    if (access(file.c_str(), W_OK) != 0) throw refusal(std::generic_category().message(errno));
  }
  const fs::path target = fs::weakly_canonical(file, error);  // a symbolic link stays one
  const int cause = error ? error.value() : replace_file(target, to_json(entries, complete));
  if (cause != 0) throw refusal(cause == ENOENT ? "its folder does not exist" : std::generic_category().message(cause));
}

}  // namespace ascsim::report
