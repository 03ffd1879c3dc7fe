// Builds a program or a library once. An entry's key covers the contents of every file that went into it.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>
#include <set>

#include "compiler/cache.h"
#include "compiler/driver.h"
#include "status/refusal.h"

namespace ascsim::compiler {
namespace {

// `listing` has one path on each line.
std::string contents_key(const std::string& command_key, llvm::StringRef listing) {
  Arguments parts{command_key};
  for (const llvm::StringRef file : llvm::split(listing, '\n')) {
    std::error_code missing;
    parts.push_back(fs::is_regular_file(file.str(), missing) ? digest({read_file(file.str())}) : "");
  }
  return digest(parts);
}

// The sources, objects and archives that the command line names or lets the linker find.
std::set<std::string> named_files(const Invocation& invocation) {
  std::set<std::string> files;
  for (const Input& input : invocation.inputs) {
    files.insert(input.text);
    if (!input.text.starts_with("-l")) continue;
    for (const Input& folder : invocation.inputs) {
      if (folder.text.starts_with("-L")) files.insert(folder.text.substr(2) + "/lib" + input.text.substr(2) + ".a");
    }
  }
  return files;
}

fs::path keep(const std::string& key, const fs::path& file) {
  std::error_code error;
  const auto entry = cached(key, [&](const fs::path& path) {
    error = llvm::sys::fs::copy_file(file.string(), path.string());  // the standard one misnames a full disk
    if (!error) fs::permissions(path, fs::status(file).permissions(), error);
    return !error;
  });
  if (!entry) {
    throw Refusal(exit_status::usage, "cannot write to " + cache_path(key).parent_path().string() +
                                          (error ? ": " + error.message() : "") +
                                          "; set ASCSIM_CACHE_DIR to another folder");
  }
  return *entry;
}

fs::path cached_build(const Arguments& arguments, const Invocation& invocation) {
  // A library's sources have absolute paths, so it serves in any folder.
  const bool library = invocation.goal == Invocation::Goal::shared_library;
  Arguments command_parts{toolchain_digest(), library ? "" : fs::current_path(), digest(arguments),
                          digest(invocation.clang_flags)};
  for (const char* search_path : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    command_parts.push_back(llvm::sys::Process::GetEnv(search_path).value_or(""));
  const std::string command_key = digest(command_parts);
  const fs::path listing_file = cache_path(command_key + ".inputs");
  if (std::error_code missing; fs::exists(listing_file, missing)) {
    const fs::path known = cache_path(contents_key(command_key, read_file(listing_file)));
    if (fs::exists(known, missing)) return known;
  }

  Scratch scratch;
  const fs::path headers = scratch.new_file(".headers");
  const fs::path built = scratch.new_file(".out");
  write_file(headers, "");
  const fs::file_time_type started = fs::last_write_time(headers);
  Arguments command{"-O2"};
  if (invocation.debug || library) command.clear();
  command += arguments;
  command += {"-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang", headers, "-o", built};
  if (const int status = compile(command); status != 0) throw Refusal(status, "");

  std::set<std::string> files = named_files(invocation);
  const std::string included = read_file(headers);
  for (const llvm::StringRef header : llvm::split(included, '\n')) files.insert(header.str());
  const std::string listing = llvm::join(files, "\n");
  // What was saved during the build may not be what was built, so no later run may find that executable.
  const bool raced = std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code missing;
    const fs::file_time_type saved = fs::last_write_time(file, missing);
    return !missing && saved > started && saved <= fs::file_time_type::clock::now();
  });
  const std::string key = raced ? digest({read_file(built)}) : contents_key(command_key, listing);
  fs::path entry = keep(key, built);
  write_file(listing_file, listing);
  return entry;
}

}  // namespace

fs::path cached_executable(const Arguments& arguments) {
  const Invocation invocation = parse_invocation(arguments);
  if (invocation.goal != Invocation::Goal::executable || !invocation.output.empty()) {
    throw Refusal(exit_status::usage, "run builds an executable of its own; for -o, -c and the like, use ascsim cc");
  }
  return cached_build(arguments, invocation);
}

fs::path cached_library(const Arguments& arguments) {
  Arguments command{"-shared"};
  llvm::vfs::YAMLVFSWriter overlay;
  for (llvm::StringRef word : arguments) {
    if (!word.consume_front("--passing=")) {
      command.push_back(word.str());
      continue;
    }
    // Under a name that only its contents decide, it leaves the key the same from run to run.
    const auto [original, stand_in] = word.rsplit(';');
    const fs::path file = (stand_in.empty() ? original : stand_in).str();
    const std::string kept = keep(digest({read_file(file)}) + file.extension().string(), file);
    stand_in.empty() ? command.push_back(kept) : overlay.addFileMapping(original, kept);
  }
  // Unlike -remap-file, an overlay also serves paths with `..` through folders that have gone.
  if (!overlay.getMappings().empty()) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    overlay.setUseExternalNames(false);
    overlay.write(stream);
    Scratch scratch;
    const fs::path file = scratch.new_file(".yaml");
    write_file(file, text);
    command += {"-Wno-pch-vfs-diff", "-Xclang", "-ivfsoverlay", "-Xclang", keep(digest({text}) + ".yaml", file)};
  }
  const Invocation invocation = parse_invocation(command);
  if (invocation.goal != Invocation::Goal::shared_library || !invocation.output.empty())
    throw Refusal(exit_status::usage, "ascsim builds a library of its own here, so it takes no -o, -c or the like");
  return cached_build(command, invocation);
}

}  // namespace ascsim::compiler
