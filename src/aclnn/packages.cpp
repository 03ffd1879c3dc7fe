// Keeps the packages as they load, and finds installed ones by the vendor's variables.
#include "aclnn/packages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <sstream>

#include "runtime/device.h"
#include "runtime/errors.h"
#include "runtime/opp_folder.h"
#include "runtime/toolchain.h"

namespace ascsim::aclnn {
namespace {

namespace fs = std::filesystem;

struct Loaded {
  std::recursive_mutex mutex;
  std::deque<Package> packages;
  std::map<std::string, std::unique_ptr<Served>> served;
};

Loaded& loaded() {
  static Loaded& only = *new Loaded;  // never destroyed: destructors call operators too
  return only;
}

const Package* package_with(const std::string& type) {
  for (const Package* package : packages()) {
    if (std::ranges::count(package->kernels, type, &PackagedKernel::type) != 0) return package;
  }
  return nullptr;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

// Documented: lone libraries come first, then packages on the search path, then those under `vendors`.
std::vector<fs::path> installed_libraries() {
  std::vector<fs::path> libraries;
  const char* custom = std::getenv("ASCEND_CUSTOM_OPP_PATH");
  for (const char* way : {"libcust_opapi.so", "op_api/lib/libcust_opapi.so"}) {
    for (const std::string& folder : split(custom == nullptr ? "" : custom, ':'))
      libraries.push_back(fs::path(folder) / way);
  }
  const fs::path vendors = runtime::opp_folder(runtime::installation()) / "vendors";
  constexpr std::string_view key = "load_priority=";
  std::ifstream settings(vendors / "config.ini");
  for (std::string line; std::getline(settings, line);) {
    if (!line.starts_with(key)) continue;
    for (const std::string& name : split(line.substr(key.size()), ','))
      libraries.push_back(vendors / name / "op_api/lib/libcust_opapi.so");
  }
  return libraries;
}

}  // namespace

bool add_package(const Package& package) {
  if (!package.kernels.empty()) runtime::device().suggest_model(*chips::find_model(package.kernels.front().model));
  const std::scoped_lock lock(loaded().mutex);
  loaded().packages.push_back(package);
  return true;
}

std::vector<const Package*> packages() {
  const std::scoped_lock lock(loaded().mutex);
  std::vector<const Package*> all;
  for (const Package& package : loaded().packages) all.push_back(&package);
  return all;
}

operators::KernelSource source_of(const Package& package, const PackagedKernel& kernel) {
  operators::KernelSource source{kernel.file, kernel.flags};
  for (const PackagedFile& file : package.files) source.snapshot.emplace(file.path, file.contents);
  return source;
}

Served::Served(const Package& package, const PackagedKernel& kernel, const chips::Model& model)
    : package(package),
      kernel(kernel),
      runner(operators::find_operator(kernel.type, model), source_of(package, kernel)) {}

operators::Plan Served::plan(operators::Call& call) {
  operators::Plan plan = runner.plan(call);
  const std::vector<uint64_t>& keys = kernel.tiling_keys;
  if (plan.kernel != nullptr && !keys.empty() && std::ranges::count(keys, plan.tiling_key) == 0) {
    throw runtime::Error(ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                         "the tiling function chooses the key {}, and {} is built with --tiling_key={}",
                         plan.tiling_key, kernel.type, fmt::join(keys, ","));
  }
  return plan;
}

Served& serve(const std::string& type) {
  const std::scoped_lock lock(loaded().mutex);
  std::unique_ptr<Served>& served = loaded().served[type];
  if (served) return *served;
  const Package* package = package_with(type);
  if (package == nullptr)
    throw runtime::Error(ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND, "no package has a kernel for {}", type);
  const chips::Model& model = runtime::device().model();
  std::vector<std::string> families;
  for (const PackagedKernel& kernel : package->kernels) {
    if (kernel.type != type) continue;
    if (families.emplace_back(chips::find_model(kernel.model)->family) != model.family) continue;
    runtime::device().name_model(model);
    served = std::make_unique<Served>(*package, kernel, model);
    return *served;
  }
  throw runtime::Error(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "package {} has {} for {}, and the device is {}",
                       package->name, type, session::listed(families, "and"), model.name);
}

bool load_installed(const std::string& type) {
  for (const fs::path& library : installed_libraries()) {
    if (package_with(type) != nullptr) break;
    if (std::error_code ignored; fs::exists(library, ignored)) operators::load(fs::absolute(library));
  }
  return package_with(type) != nullptr;
}

}  // namespace ascsim::aclnn
