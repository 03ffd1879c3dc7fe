// Parses summary.json, and says what is wrong with a file that is none.
#include "cli/summary_reader.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "report/compiler_form.h"
#include "report/profile/format.h"
#include "report/profile/profile.h"
#include "report/spelling.h"
#include "status/refusal.h"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
// The ordered kind copies values by recursion as it reads, and searches its keys one by one.
using Json = nlohmann::json;
using report::printable;

constexpr uintmax_t most_megabytes = 256;

// Without the library's own label.
std::string cause_of(const Json::exception& error) {
  const std::string_view text = error.what();
  return printable(text.substr(text.find("] ") + 2, 200));
}

Json parse(const fs::path& file, const std::string& shown) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) refuse_use("cannot read the profile {}: {}", shown, std::generic_category().message(errno));
  std::error_code error;
  if (fs::is_directory(file, error)) refuse_use("cannot read the profile {}: it is a folder", shown);
  if (const uintmax_t bytes = fs::file_size(file, error); !error && bytes > most_megabytes << 20)
    refuse_use("{} is too large for a profile's summary: the limit is {} MB", shown, most_megabytes);
  try {
    return Json::parse(stream);
  } catch (const Json::exception& failure) {
    refuse_use("{} is cut short, or is not JSON: {}", shown, cause_of(failure));
  }
}

uint64_t count_at(const Json& object, const char* key) {
  return object.at(key).get_ref<const Json::number_unsigned_t&>();
}

void check_format(const Json& summary, const std::string& shown) {
  const bool ours = summary.contains("format") && summary["format"] == report::profile_format;
  if (!ours) refuse_use("{} is not the {} of an ascsim profile", shown, report::summary_file);
  if (const uint64_t version = count_at(summary, "version"); version != report::profile_version) {
    refuse_use("{} has version {}, and this ascsim reads version {}{}", shown, version, report::profile_version,
               version > report::profile_version ? "; use a newer ascsim" : "");
  }
}

std::string text_at(const Json& object, const char* key) { return printable(object.at(key).get<std::string>()); }

const Json::array_t& list_at(const Json& object, const char* key) {
  return object.at(key).get_ref<const Json::array_t&>();
}

SavedLaunch read_launch(const Json& entry) {
  SavedLaunch launch{entry.at("duration_us"), text_at(entry, "bottleneck"), entry.contains("advice")};
  if (!launch.has_pipes) return launch;
  for (const char* kind : {"cube", "vector"}) {
    if (!entry.contains(kind)) continue;
    const Json& pipes = entry[kind].at("pipes");
    for (size_t index = 0; index < report::pipe_count; ++index) {
      const std::string pipe(name(static_cast<report::Pipe>(index)));
      if (pipes.contains(pipe))
        launch.pipes.push_back({fmt::format("{} core: {}", kind, pipe), pipes[pipe].at("busy_us")});
    }
  }
  for (const Json& advice : list_at(entry, "advice")) {
    const std::string place = advice.at("file").is_null()
                                  ? ""
                                  : report::prefix({advice["file"], static_cast<uint32_t>(count_at(advice, "line"))});
    launch.advice.push_back({text_at(advice, "kind"), place, text_at(advice, "message"), advice.at("gain_us")});
  }
  return launch;
}

}  // namespace

SavedProfile read_summary(const std::string& path) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? fs::path(path) / report::summary_file : fs::path(path);
  const std::string shown = printable(file.string());
  const Json summary = parse(file, shown);
  try {
    check_format(summary, shown);
    SavedProfile profile;
    std::map<std::string, size_t> positions;
    for (const Json& entry : list_at(summary, "kernels")) {
      const auto [position, is_new] = positions.emplace(text_at(entry, "name"), profile.kernels.size());
      if (is_new) profile.kernels.push_back({position->first});
      profile.kernels[position->second].launches.push_back(read_launch(entry));
    }
    profile.unlisted = static_cast<int64_t>(count_at(summary, "launches") - list_at(summary, "kernels").size());
    return profile;
  } catch (const Json::exception& error) {
    refuse_use("{} is damaged: {}", shown, cause_of(error));
  }
}

}  // namespace ascsim::cli
