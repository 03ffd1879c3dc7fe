// Writes the files of a profile.
#include "report/profile/folder.h"

#include <fmt/core.h>

#include <fstream>

#include <nlohmann/json.hpp>

namespace ascsim::report {

ProfileFolder::ProfileFolder(std::filesystem::path path) : path_(std::move(path)) {
  std::filesystem::create_directories(path_);
}

void ProfileFolder::add(KernelProfile kernel) { kernels_.push_back(std::move(kernel)); }

std::string ProfileFolder::write(std::span<const Entry> /*findings*/) const {
  nlohmann::json kernels = nlohmann::json::array();
  std::string text;
  for (const KernelProfile& kernel : kernels_) {
    nlohmann::json entry{{"name", kernel.name}, {"duration_us", kernel.duration_us}, {"bottleneck", kernel.bottleneck}};
    for (const bool cube : {true, false}) {
      const auto count = static_cast<double>(
          std::ranges::count(kernel.cores, cube, [](const CoreProfile& core) { return core.name.cube; }));
      const auto add = [&](nlohmann::json& sum, double more) {
        sum = (sum.is_null() ? 0 : sum.get<double>()) + more / count;
      };
      for (const CoreProfile& core : kernel.cores) {
        if (core.name.cube != cube) continue;
        nlohmann::json& kind = entry[cube ? "cube" : "vector"];
        add(kind["time_us"], core.time_us);
        for (size_t pipe = 0; pipe < pipe_count; ++pipe)
          add(kind["pipes"][std::string(name(static_cast<Pipe>(pipe)))]["busy_us"], core.pipes[pipe].busy_us);
      }
    }
    text += fmt::format("kernel {}: {:.3f} us, bound by {}\n", kernel.name, kernel.duration_us, kernel.bottleneck);
    for (const Advice& advice : kernel.advice) {
      text += fmt::format("{}:{}: advice: {}; saves about {:.3g} us [{}]\n", advice.location.file, advice.location.line,
                          advice.message, advice.gain_us, advice.kind);
      entry["advice"].push_back({{"kind", advice.kind}, {"line", advice.location.line}, {"gain_us", advice.gain_us}});
    }
    kernels.push_back(std::move(entry));
  }
  std::ofstream(path_ / "summary.json") << nlohmann::json{{"version", 1}, {"kernels", kernels}}.dump(1);
  return text;
}

}  // namespace ascsim::report
