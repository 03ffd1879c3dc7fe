// Hands each step to a worker, since it loads the operator's host code.
#include "cli/package.h"

#include <cctype>
#include <map>

#include "compiler/system.h"
#include "runtime/opp_folder.h"
#include "session/session.h"
#include "status/refusal.h"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
using session::Json;

int take_step(Json request) {
  request["do"] = "package";
  session::Session worker(compiler::installation().root, "");
  const Json reply = worker.ask(request).head;
  for (const Json& note : reply.value("notes", Json::array()))
    fmt::print(stderr, "ascsim: note: {}\n", note.get<std::string>());
  const int status = session::report_refusal(reply);
  const int verdict = worker.finish();
  return status != 0 ? status : verdict > 128 ? exit_status::error_found : verdict;
}

std::string vendor_of(const fs::path& folder) {
  const fs::path file = folder / "CMakePresets.json";
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return "customize";
  const Json presets = Json::parse(compiler::read_file(file), nullptr, false);
  const Json::json_pointer place("/configurePresets/0/cacheVariables/vendor_name");
  if (!presets.contains(place)) return "customize";
  const Json name = presets[place].is_object() ? presets[place].value("value", Json()) : presets[place];
  return name.is_string() ? name.get<std::string>() : "customize";
}

}  // namespace

int run_package_step(const std::string& file) { return take_step(Json::parse(compiler::read_file(file))); }

int install_package(const PackageCommand& command) {
  const std::string vendor = command.vendor.empty() ? vendor_of(command.folder) : command.vendor;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (vendor.empty() || !std::ranges::all_of(vendor, is_plain))
    refuse_use("the vendor's name is '{}', and may have only letters, digits, _ and -", vendor);
  compiler::Scratch scratch;
  const fs::path contents = scratch.new_file("");
  const int status = take_step({{"step", "folder"},
                                {"path", command.folder},
                                {"flags", command.flags},
                                {"name", vendor},
                                {"folder", (contents / vendor).string()}});
  if (status != 0) return status;
  const fs::path& root = compiler::installation().root;
  setenv("ASCEND_OPP_PATH", runtime::opp_folder(root).c_str(), 1);
  const fs::path installer = scratch.new_file(".run");
  compiler::Arguments install{"sh", installer};
  if (!command.install_path.empty()) install.push_back("--install-path=" + fs::absolute(command.install_path).string());
  if (!compiler::Job({"sh", root / "lib/cmake/ASC/make_installer.sh", contents, vendor, installer}).wait().succeeded)
    return exit_status::failed;
  return compiler::Job(install).wait().succeeded ? 0 : exit_status::usage;
}

int run_atc(const std::vector<std::string>& words) {
  constexpr std::string_view usage = "atc --singleop=FILE.json --output=FOLDER --soc_version=MODEL";
  std::map<std::string, std::string> values{{"--singleop", ""}, {"--output", ""}, {"--soc_version", ""}};
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--help" || words[i] == "-h") {
      fmt::print("Usage: {}\n", usage);
      return 0;
    }
    const size_t equals = words[i].find('=');
    const std::string flag = words[i].substr(0, equals);
    // ascsim keeps no log, at any level.
    if (!values.contains(flag) && flag != "--log")
      throw Refusal(exit_status::unsupported,
                    fmt::format("ascsim does not support atc {}; it has only {} [unsupported]", flag, usage));
    values[flag] = equals != std::string::npos ? words[i].substr(equals + 1) : i + 1 < words.size() ? words[++i] : "";
  }
  for (const auto& [flag, value] : values) {
    if (value.empty()) refuse_use("{} needs a value, as in {}", flag, usage);
  }
  return take_step({{"step", "models"},
                    {"file", values["--singleop"]},
                    {"folder", values["--output"]},
                    {"soc", values["--soc_version"]}});
}

}  // namespace ascsim::cli
