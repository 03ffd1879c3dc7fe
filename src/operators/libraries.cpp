// Puts together the compiler's arguments for host code and for a kernel, and hands them to `ascsim cached-library`.
#include "operators/libraries.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "runtime/toolchain.h"
#include "status/refusal.h"

namespace ascsim::operators {
namespace {

namespace fs = std::filesystem;

fs::path build(const runtime::Workshop& workshop, const std::vector<std::string>& arguments) {
  const fs::path link = workshop.folder() / "library";
  // Its symbols are its own, even for a kernel that is named as a function of the C library is.
  std::vector<std::string> words{runtime::installation() / "bin/ascsim", "cached-library", link, "-Wl,-Bsymbolic",
                                 "-Wl,--no-undefined"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const runtime::Workshop::Result result = workshop.run(words);
  if (!fs::is_symlink(link))
    throw Refusal(result.status == 0 || result.status > 128 ? exit_status::failed : result.status, result.log);
  fmt::print(stderr, "{}", result.log);
  return fs::read_symlink(link);
}

}  // namespace

fs::path build_host_code(const std::vector<fs::path>& sources, const std::vector<std::string>& flags) {
  // Operators are written for GCC, which only warns of these two. Lines are for the message about a crash.
  std::vector<std::string> arguments{"-O0", "-std=gnu++17", "-gline-tables-only", "-Wno-c++11-narrowing",
                                     "-Wno-vla-cxx-extension"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  arguments.insert(arguments.end(), sources.begin(), sources.end());
  return build(runtime::Workshop(), arguments);
}

fs::path build_kernel(const KernelSource& source, const chips::Model& model, const std::string& before,
                      const std::string& after, const std::string& kernel) {
  const std::string path = source.file;
  if (path.find_first_of("\"\n") != std::string::npos)
    refuse_use("the path {} has a double quote or a line break, which #include cannot take", path);
  const runtime::Workshop workshop;
  const std::string text = fmt::format(
      "{}#include \"{}\"\nascsim_end_of_source(true);\n#include \"ascsim/operators/entry.h\"\n"
      "{}ASCSIM_LIBRARY_KERNEL({})\n",
      before, path, after, kernel);
  std::vector<std::string> arguments{fmt::format("--npu-soc={}", model.name),
                                     "--passing=" + workshop.write("entry.asc", text).string()};
  arguments.insert(arguments.end(), source.flags.begin(), source.flags.end());
  for (const auto& [file, contents] : source.snapshot)
    arguments.push_back(
        fmt::format("--passing={};{}", file, workshop.write(fmt::to_string(arguments.size()), contents).string()));
  return build(workshop, arguments);
}

void* load(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw Refusal(exit_status::failed, dlerror());
  return handle;
}

const abi::LibraryKernel& load_kernel(const fs::path& library) {
  return *reinterpret_cast<const abi::LibraryKernel* (*)()>(dlsym(load(library), abi::library_kernel_symbol))();
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
    literal += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return literal + '"';
}

}  // namespace ascsim::operators
