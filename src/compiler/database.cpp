// Writes the compile database through which clangd reads Ascend C.
#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

#include <map>

#include "compiler/driver.h"
#include "compiler/source.h"
#include "status/refusal.h"

namespace ascsim::compiler {
namespace {

namespace json = llvm::json;

json::Array read_database(const fs::path& file) {
  const std::string text = read_file(file);
  llvm::StringRef contents = text;
  contents.consume_front("\xEF\xBB\xBF");
  llvm::Expected<json::Value> parsed = json::parse(contents);
  if (!parsed) refuse_use("{} is no compile database: {}", file.string(), llvm::toString(parsed.takeError()));
  json::Array* entries = parsed->getAsArray();
  if (entries == nullptr) refuse_use("{} is no compile database: it is not a list", file.string());
  for (const json::Value& value : *entries) {
    const json::Object* entry = value.getAsObject();
    if (entry == nullptr || !entry->getString("directory") || !entry->getString("file"))
      refuse_use("{} is no compile database: an entry has no directory or no file", file.string());
  }
  return std::move(*entries);
}

fs::path path_of(const json::Object& entry, llvm::StringRef key) { return entry.getString(key).value_or("").str(); }

// What an entry passes to ascsim's compiler; empty if it runs another.
Arguments arguments_of(const json::Object& entry) {
  Arguments words;
  if (const json::Value* listed = entry.get("arguments")) {
    json::Path::Root ignored;
    json::fromJSON(*listed, words, ignored);
  } else {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char*> split;
    llvm::cl::TokenizeGNUCommandLine(entry.getString("command").value_or(""), saver, split);
    words.assign(split.begin(), split.end());
  }
  // A launcher may come first.
  for (auto word = words.begin(); word != words.end() && !word->starts_with('-'); ++word) {
    const fs::path name = fs::path(*word).filename();
    if (name == "bisheng" || name == "ccec" || (name == "cc" && word != words.begin() && word[-1].ends_with("ascsim")))
      return {word + 1, words.end()};
  }
  return {};
}

class Database {
 public:
  void keep(const json::Value& value) {
    const json::Object& entry = *value.getAsObject();
    entries_.insert_or_assign((path_of(entry, "directory") / path_of(entry, "file")).lexically_normal(), value);
  }

  void add(const Invocation& invocation, const fs::path& folder) {
    for (const Input& input : invocation.inputs) {
      if (input.kind == Input::Kind::linker_file || input.kind == Input::Kind::linker_flag) continue;
      Arguments command{installation().clang};
      if (input.kind == Input::Kind::ascend_c) {
        command += editing_flags(invocation);
      } else {
        (command += include_flags()) += invocation.clang_flags;
        if (input.kind == Input::Kind::aicpu_source)
          command += {"-Wno-unknown-attributes", "-include", installation().include / "ascsim/aicpu.h"};
        command += {"-x", input.language};
      }
      command += {"-c", input.text};
      if (!json::isUTF8(folder.string() + fmt::format("{}", fmt::join(command, " "))))
        refuse_use("a compile database is UTF-8, and the path or the flags of {} are not", input.text);
      keep(json::Object{{"directory", folder.string()}, {"file", input.text}, {"arguments", command}});
    }
  }

  void translate(const fs::path& file) {
    for (const json::Value& value : read_database(file)) {
      const Arguments arguments = arguments_of(*value.getAsObject());
      arguments.empty() ? keep(value) : add(parse_invocation(arguments), path_of(*value.getAsObject(), "directory"));
    }
  }

  [[nodiscard]] std::string text() const {
    json::Array all;
    for (const auto& [file, entry] : entries_) all.push_back(entry);
    return llvm::formatv("{0:2}\n", json::Value(std::move(all)));
  }

 private:
  std::map<fs::path, json::Value> entries_;
};

}  // namespace

void update_compile_database(const Arguments& arguments) {
  const fs::path output = "compile_commands.json";
  const Invocation invocation = parse_invocation(arguments);
  if (invocation.inputs.empty()) refuse_use("no input files; see ascsim compile-commands --help");
  if (!invocation.output.empty()) refuse_use("there is no -o; the result is ./{}", output.string());

  Database database;
  if (fs::exists(output)) database.translate(output);
  for (const Input& input : invocation.inputs) {
    if (input.kind == Input::Kind::linker_flag) continue;
    if (!fs::is_regular_file(input.text)) refuse_use("there is no file {}", input.text);
    if (input.kind != Input::Kind::linker_file) continue;
    if (!input.text.ends_with(".json"))
      refuse_use("{} is not named like a source or a database; -x asc reads any file as Ascend C", input.text);
    database.translate(input.text);
  }
  database.add(invocation, fs::current_path());
  write_file(output, database.text());
}

}  // namespace ascsim::compiler
