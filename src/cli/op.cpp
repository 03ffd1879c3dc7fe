// Turns the command's files into a request for a worker, and its reply into files.
#include "cli/op.h"

#include <unistd.h>

#include <deque>
#include <fstream>
#include <regex>

#include "cli/npy.h"
#include "compiler/system.h"
#include "graph/utils/type_utils.h"
#include "runtime/options.h"
#include "session/session.h"
#include "status/refusal.h"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
using session::Json;
using session::Message;

std::pair<std::string, std::string> split(const std::string& word, std::string_view flag, std::string_view value) {
  const size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos) refuse_use("{} takes NAME={}, and is given '{}'", flag, value, word);
  return {word.substr(0, equals), word.substr(equals + 1)};
}

// Takes a type, a shape or a format into the entry. False if the text is none of them.
bool take_detail(const std::string& text, Json& entry) {
  static const std::regex shape(R"(scalar|\[\]|[\[(]?\d{1,18}(\s*[x,]\s*\d{1,18}){0,63},?[\])]?)");
  static const std::regex digits(R"(\d+)");
  if (const session::ElementType* type = session::find_element_type(text))
    return entry.emplace("type", type->name).second;
  if (ge::TypeUtils::SerialStringToFormat(text) != ge::FORMAT_RESERVED) return entry.emplace("format", text).second;
  if (!std::regex_match(text, shape)) return false;
  session::Shape dims;
  for (auto dim = std::sregex_iterator(text.begin(), text.end(), digits); dim != std::sregex_iterator(); ++dim)
    dims.push_back(std::stoll(dim->str()));
  return entry.emplace("shape", dims).second;
}

// The entry's label is the file.
Json read_word(const std::string& word, std::string_view flag) {
  auto [name, file] = split(word, flag, "FILE");
  Json entry{{"name", name}};
  std::error_code ignored;
  for (size_t colon = 0; (colon = file.rfind(':')) != std::string::npos && !fs::exists(file, ignored);
       file.resize(colon)) {
    if (take_detail(file.substr(colon + 1), entry)) continue;
    if (file.find('/', colon) == std::string::npos && file.find('.', colon) == std::string::npos)
      refuse_use(
          "in {} {}, '{}' is no type such as float16, shape such as 8x2048 or format such as NCHW, or is the second of "
          "its kind",
          flag, word, file.substr(colon + 1));
    break;
  }
  if (file.empty()) refuse_use("{} {} names no file", flag, word);
  entry["label"] = file;
  return entry;
}

bool names_npy(const std::string& file) { return llvm::StringRef(file).ends_with_insensitive(".npy"); }

// Returns the data, and completes the entry from the file's header.
std::string load(Json& entry) {
  const std::string file = entry["label"];
  // A pipe ends, and /dev/zero never does.
  if (std::error_code ignored; fs::is_character_file(file, ignored) && file != "/dev/null")
    refuse_use("cannot read {}: it is a device", file);
  std::string contents;
  try {
    contents = compiler::read_file(file);
  } catch (const Refusal& error) {
    refuse_use("{}", error.what());
  }
  const std::string extension = llvm::StringRef(fs::path(file).extension().string()).lower();
  for (const char* other : {".npz", ".pt", ".pth", ".txt", ".csv"}) {
    if (extension == other && !is_npy(contents))
      refuse_use("{} is neither a .npy file nor raw bytes; save the array with numpy.save", file);
  }
  if (!names_npy(file) && !is_npy(contents)) return contents;
  Array array = read_npy(std::move(contents), file);
  if (entry.contains("type")) {
    const session::ElementType* stated = session::find_element_type(entry["type"].get<std::string>());
    // NumPy has no such types, so people save their bits as integers too.
    const bool as_bits = stated->npy == 'V' && stated->bits() == array.bits &&
                         (array.type == nullptr || array.type->npy == 'u' || array.type->npy == 'i');
    if (stated != array.type && !as_bits)
      refuse_use("{} holds {}, and is said to hold {}", file,
                 array.type == nullptr ? fmt::format("{}-bit elements", array.bits) : std::string(array.type->name),
                 stated->name);
  } else if (array.type != nullptr) {
    entry["type"] = array.type->name;
  }
  entry["bits"] = array.bits;
  entry.emplace("shape", array.shape);
  return std::move(array.data);
}

// The file that a link names, whether or not that exists.
fs::path destination(const fs::path& file) {
  std::error_code error;
  const fs::path target = fs::exists(file, error) ? fs::path() : fs::read_symlink(file, error);
  return fs::weakly_canonical(fs::absolute(target.empty() ? file : file.parent_path() / target), error);
}

void store(const std::string& file, const std::string& contents) {
  std::error_code ignored;
  const fs::file_status before = fs::status(file, ignored);
  // A pipe or a device must stay what it is.
  if (fs::is_other(before)) {
    if (!(std::ofstream(file, std::ios::binary) << contents << std::flush))
      refuse_use("cannot write {}: {}", file, std::generic_category().message(errno));
    return;
  }
  try {
    compiler::write_file(destination(file), contents);
  } catch (const Refusal& error) {
    refuse_use("{}", error.what());
  }
  if (fs::exists(before)) fs::permissions(file, before.permissions(), ignored);
}

class Request {
 public:
  explicit Request(const OpCommand& command) {
    add_files("inputs", "--input", command.inputs);
    add_files("initial", "--initial", command.initial);
    add_files("expected", "--expect", command.expected);
    for (const std::string& word : command.outputs) head["outputs"].push_back(read_word(word, "--output"));
    for (const std::string& word : command.attributes) {
      const auto [name, value] = split(word, "--attr", "VALUE");
      if (!head["attributes"].emplace(name, value).second) refuse_use("the attribute {} is given twice", name);
    }
    if (command.rtol) head["rtol"] = *command.rtol;
    if (command.atol) head["atol"] = *command.atol;
    for (const std::string& name : command.without) head["outputs"].push_back({{"name", name}, {"absent", true}});
  }

  // Before any work, so that none is lost.
  void check_destinations(const runtime::Options& options) const {
    std::vector<std::string> taken = sources_;
    if (!options.suppress.empty()) taken.push_back(options.suppress);
    const auto claim = [&](const std::string& file) {
      std::error_code ignored;
      if (fs::is_other(file, ignored)) return;
      const fs::path path = destination(file);
      for (const std::string& other : taken) {
        if (path == destination(other)) refuse_use("writing {} would replace {}", file, other);
      }
      if (fs::is_directory(path, ignored)) refuse_use("cannot write {}: it is a folder", file);
      if (access(fs::exists(path, ignored) ? path.c_str() : path.parent_path().c_str(), W_OK) != 0)
        refuse_use("cannot write {}: {}", file,
                   errno == ENOENT ? "its folder does not exist" : std::generic_category().message(errno));
      taken.push_back(file);
    };
    if (!options.report.empty()) claim(options.report);
    for (const Json& output : head["outputs"]) {
      if (output.contains("label")) claim(output["label"]);
    }
  }

  Json head{{"do", "call"}, {"as_text", true}, {"attributes", Json::object()}, {"outputs", Json::array()}};
  std::vector<session::Bytes> blobs;

 private:
  void add_files(const char* list, std::string_view flag, const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      Json entry = read_word(word, flag);
      entry["blob"] = blobs.size();
      blobs.push_back(std::as_bytes(std::span(contents_.emplace_back(load(entry)))));
      sources_.push_back(entry["label"]);
      head[list].push_back(std::move(entry));
    }
  }

  std::deque<std::string> contents_;
  std::vector<std::string> sources_;
};

// The n-th --output of a name takes the n-th tensor of that name.
void save(const Json& wanted, const Message& reply) {
  const Json& outputs = reply.head["outputs"];
  std::vector<bool> used(outputs.size());
  for (const Json& entry : wanted) {
    if (!entry.contains("label")) continue;
    size_t i = 0;
    while (used.at(i) || outputs[i]["name"] != entry["name"]) ++i;
    used[i] = true;
    const std::string file = entry["label"];
    const session::ElementType& type = *session::find_element_type(outputs[i]["type"].get<std::string>());
    if (names_npy(file) && type.bits() < 8)
      refuse_use("a .npy file cannot hold packed {}; write {} as a .bin file", type.name, file);
    std::string contents = names_npy(file) ? npy_header(type, outputs[i]["shape"]) : "";
    contents.append(reinterpret_cast<const char*>(reply.blobs[i].data()), reply.blobs[i].size());
    store(file, contents);
  }
}

}  // namespace

int run_operator(const OpCommand& command, const std::string& options) {
  const Request request(command);
  const runtime::Options parsed = runtime::parse_options(options);
  request.check_destinations(parsed);
  runtime::open_files(parsed);

  session::Session worker(compiler::installation().root, options);
  Message reply =
      worker.ask({{"do", "open-operator"}, {"path", command.folder}, {"name", command.name}, {"flags", command.flags}});
  if (reply.head.contains("name")) reply = worker.ask(request.head, request.blobs);
  const int status = session::report_refusal(reply.head);
  for (const Json& note : reply.head.value("notes", Json::array()))
    fmt::print(stderr, "ascsim: note: {}; --output NAME=FILE:SHAPE gives another\n", note.get<std::string>());
  const int verdict = worker.finish();
  if (reply.head.contains("tiling_key") && reply.head.contains("outputs")) save(request.head["outputs"], reply);
  if (status != 0) return status;
  if (verdict == 0 && reply.head.value("unfinished", false))
    throw Refusal(exit_status::error_found,
                  "a finding that is suppressed has stopped the operator, so there are no outputs");
  if (verdict == 0 && !command.expected.empty()) fmt::print("ascsim: the outputs are as expected\n");
  return verdict > 128 ? exit_status::error_found : verdict;
}

}  // namespace ascsim::cli
