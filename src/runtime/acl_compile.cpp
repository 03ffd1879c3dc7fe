// Run-time compilation: the aclrtc calls.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "acl/acl_rt_compile.h"
#include "report/source_line.h"
#include "runtime/device.h"
#include "runtime/image.h"
#include "runtime/process.h"
#include "runtime/toolchain.h"

using namespace ascsim;
using namespace ascsim::runtime;

namespace {

namespace fs = std::filesystem;

// What diagnostics call the text that takes the address of each named kernel.
constexpr std::string_view names_file = "<aclrtcAddNameExpr>";
constexpr const char* names_function = "ascsim_named_kernel";

// How the compiler says that it cannot work here. Its status is then that of a bad option.
constexpr std::array machines_faults{"ASCSIM_CLANG", "TMPDIR", "cannot run", "cannot write", "cannot create"};

template <class T>
T* given(T* pointer, std::string_view parameter) {
  if (pointer == nullptr) throw Error(ACL_ERROR_RTC_INVALID_INPUT, "{} is null", parameter);
  return pointer;
}

std::span<const char*> given(const char** texts, std::string_view parameter, int count) {
  if (count < 0) throw Error(ACL_ERROR_RTC_INVALID_INPUT, "{} cannot have {} elements", parameter, count);
  for (int i = 0; i < count; ++i) given(given(texts, parameter)[i], fmt::format("{}[{}]", parameter, i));
  return {texts, static_cast<size_t>(count)};
}

void erase_all(std::string& text, std::string_view part) {
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) text.erase(at, part.size());
}

// The line of the log's first error, or else all of it.
std::string_view first_error(std::string_view log) {
  const size_t at = log.find("error: ");
  if (at == std::string_view::npos) return log;
  const size_t begin = log.rfind('\n', at) + 1;
  return log.substr(begin, log.find('\n', at) - begin);
}

class Program {
 public:
  Program(std::string_view source, std::string name, std::span<const char*> headers, std::span<const char*> names) {
    std::string everything(source);
    for (const char* header : headers) everything += header;
    // No such folder exists. It tells the lines of programs apart that have one name.
    folder_ = fmt::format("/aclrtc/{:08x}/", static_cast<uint32_t>(std::hash<std::string>()(everything)));
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || std::strchr("\"\\/", c) != nullptr; }, '_');
    main_ = folder_ + (name.find_first_not_of('.') == std::string::npos ? "default_program" : name);
    files_[main_] = source;
    for (size_t i = 0; i < headers.size(); ++i) {
      const fs::path path = (fs::path(folder_) / names[i]).lexically_normal();
      if (!path.has_filename()) throw Error(ACL_ERROR_RTC_INVALID_INPUT, "includeNames[{}] names no file", i);
      if (!files_.emplace(path, headers[i]).second)
        throw Error(ACL_ERROR_RTC_INVALID_INPUT, "the program has two texts named {}", names[i]);
    }
  }

  void add_name(std::string_view expression) {
    if (binary_) throw Error(ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION, "the program is already compiled");
    if (expression.empty()) throw Error(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID, "nameExpression is empty");
    lowered_.emplace(expression, "");
  }

  [[nodiscard]] const char* lowered_name(const char* expression) const {
    if (!binary_) throw Error(ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION, "the program is not compiled");
    if (const auto found = lowered_.find(expression); found != lowered_.end()) return found->second.c_str();
    throw Error(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID, "aclrtcAddNameExpr was not given '{}'", expression);
  }

  [[nodiscard]] const std::string& binary() const {
    if (!binary_) throw Error(ACL_ERROR_RTC_INVALID_PROG, "the program is not compiled");
    return *binary_;
  }

  [[nodiscard]] const std::string& log() const { return log_; }

  void compile(std::span<const char*> options) {
    binary_.reset();
    log_.clear();
    const Workshop workshop;
    const fs::path source = workshop.write("program.asc", wrapper());
    // The device's model holds unless the options name another chip.
    std::vector<std::string> arguments{source, "-ivfsoverlay" + overlay(workshop).string(), "-I" + folder_,
                                       "-Wl,-z,defs", fmt::format("--npu-soc={}", device().model().name)};
    arguments.insert(arguments.end(), options.begin(), options.end());
    Workshop::Result result = workshop.build_library(arguments);
    log_ = std::move(result.log);
    erase_all(log_, fmt::format("In file included from {}:1:\n", source.string()));
    erase_all(log_, folder_);
    check(result);
    lower_names(result.library);
    for (const auto& [path, text] : files_) report::remember_source(path, text);
    binary_ = std::move(result.library);
  }

  std::mutex mutex;

 private:
  // Taking a kernel's address makes the compiler instantiate it.
  [[nodiscard]] std::string wrapper() const {
    std::string text = fmt::format(
        "#include \"{}\"\nextern \"C\" __attribute__((visibility(\"default\"))) const void* {}(int ascsim_index) {{\n",
        main_, names_function);
    text += fmt::format("(void)ascsim_index;\n#line 1 \"{}\"\n", names_file);
    for (int index = 0; const auto& [expression, lowered] : lowered_)
      text += fmt::format("if (ascsim_index == {}) return (const void*)({});\n", index++, expression);
    return text + "return nullptr;\n}\n";
  }

  // Shows the compiler each text under its own name.
  [[nodiscard]] fs::path overlay(const Workshop& workshop) const {
    nlohmann::json roots = nlohmann::json::array();
    for (const auto& [path, text] : files_) {
      const fs::path file = workshop.write(fmt::format("{}.h", roots.size()), text);
      roots.push_back({{"type", "file"}, {"name", path}, {"external-contents", file.string()}});
    }
    return workshop.write("files.json",
                          nlohmann::json{{"version", 0}, {"use-external-names", false}, {"roots", roots}}.dump());
  }

  void check(const Workshop::Result& result) const {
    if (result.status == 0) {
      if (result.library.empty()) throw Error(ACL_ERROR_RTC_INVALID_OPTION, "with these options, no binary is made");
      return;
    }
    const std::string_view error = first_error(log_);
    const auto says = [&](std::string_view words) { return error.find(words) != std::string_view::npos; };
    const auto logged = [&](std::string_view words) { return log_.find(words) != std::string::npos; };
    aclError code = ACL_ERROR_RTC_COMPILATION;
    if (result.status == exit_status::unsupported) {
      publish({.kind = report::Kind::unsupported,
               .message = "aclrtcCompileProg is given what ascsim does not support",
               .notes = {{{}, std::string(error)}}});
    } else if (result.status >= 128 || says("a compiler process died") ||
               (result.status == exit_status::usage && std::ranges::any_of(machines_faults, logged))) {
      code = ACL_ERROR_RTC_FAILURE;
    } else if (says("linker command failed")) {
      code = ACL_ERROR_RTC_LINKING;
    } else if (result.status == exit_status::usage || error.starts_with("ascsim: ") || error.starts_with("clang") ||
               error.starts_with("error: invalid")) {
      code = ACL_ERROR_RTC_INVALID_OPTION;
    } else if (error.starts_with(names_file)) {
      code = ACL_ERROR_RTC_NAME_EXPR_NOT_VALID;
    }
    throw Error(code, "{}", error);
  }

  void lower_names(std::string_view library) {
    if (lowered_.empty()) return;
    const Image image(library, "the program");
    const auto address_of = reinterpret_cast<const void* (*)(int)>(const_cast<void*>(image.symbol(names_function)));
    if (address_of == nullptr)
      throw Error(ACL_ERROR_RTC_INVALID_OPTION, "with these options, the binary hides its kernels");
    const auto& kernels = image.contents().kernels;
    for (int index = 0; auto& [expression, lowered] : lowered_) {
      const auto found = std::ranges::find(kernels, address_of(index++), &abi::KernelRecord::stub);
      if (found == kernels.end()) {
        log_ += fmt::format("{}: error: '{}' is no __global__ function\n", names_file, expression);
        throw Error(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID, "'{}' is no __global__ function", expression);
      }
      if (lowered != (*found)->symbol) lowered = (*found)->symbol;  // the program may hold the old pointer
    }
  }

  std::string folder_;
  std::string main_;
  std::map<std::string, std::string> files_;
  std::map<std::string, std::string, std::less<>> lowered_;  // by expression
  std::optional<std::string> binary_;
  std::string log_;
};

Handles<Program>& programs() {
  static auto& table = *new Handles<Program>("program", ACL_ERROR_RTC_INVALID_PROG);  // outlives static destructors
  return table;
}

std::shared_ptr<Program> program_at(aclrtcProg handle) {
  if (handle == nullptr) throw Error(ACL_ERROR_RTC_INVALID_PROG, "prog is null");
  return programs().at(handle);
}

// These calls have codes of their own for what goes wrong below them.
template <class Body>
aclError rtc_call(const Body& body, const char* call = __builtin_FUNCTION()) {
  const auto guarded = [&] {
    try {
      body();
    } catch (const std::bad_alloc&) {
      throw Error(ACL_ERROR_RTC_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const Error& error) {
      if (error.code() >= ACL_ERROR_RTC_INVALID_PROG && error.code() <= ACL_ERROR_RTC_NAME_EXPR_NOT_VALID) throw;
      throw Error(ACL_ERROR_RTC_FAILURE, "{}", error.what());
    } catch (const std::exception& error) {
      throw Error(ACL_ERROR_RTC_FAILURE, "{}", error.what());
    }
  };
  return acl_call(guarded, call);
}

template <class Body>
aclError program_call(aclrtcProg handle, const Body& body, const char* call = __builtin_FUNCTION()) {
  const auto locked = [&] {
    const auto program = program_at(handle);
    const std::scoped_lock lock(program->mutex);
    body(*program);
  };
  return rtc_call(locked, call);
}

}  // namespace

aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders, const char** headers,
                          const char** includeNames) {
  return rtc_call([&] {
    if (prog == nullptr) throw Error(ACL_ERROR_RTC_INVALID_PROG, "prog is null");
    *prog = programs().add(std::make_shared<Program>(given(src, "src"), name == nullptr ? "" : name,
                                                     given(headers, "headers", numHeaders),
                                                     given(includeNames, "includeNames", numHeaders)));
  });
}

aclError aclrtcDestroyProg(aclrtcProg* prog) {
  return program_call(prog == nullptr ? nullptr : *prog,
                      [&](Program& /*ending*/) { programs().remove(std::exchange(*prog, nullptr)); });
}

aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression) {
  return program_call(prog, [&](Program& program) { program.add_name(given(nameExpression, "nameExpression")); });
}

aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName) {
  return program_call(prog, [&](Program& program) {
    given(loweredName, "loweredName");
    *loweredName = program.lowered_name(given(nameExpression, "nameExpression"));
  });
}

aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options) {
  return program_call(prog, [&](Program& program) { program.compile(given(options, "options", numOptions)); });
}

aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet) {
  return program_call(prog,
                      [&](Program& program) { *given(binDataSizeRet, "binDataSizeRet") = program.binary().size(); });
}

aclError aclrtcGetBinData(aclrtcProg prog, char* binData) {
  return program_call(prog, [&](Program& program) { std::ranges::copy(program.binary(), given(binData, "binData")); });
}

aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet) {
  return program_call(prog, [&](Program& program) { *given(logSizeRet, "logSizeRet") = program.log().size() + 1; });
}

aclError aclrtcGetCompileLog(aclrtcProg prog, char* log) {
  return program_call(
      prog, [&](Program& program) { std::memcpy(given(log, "log"), program.log().c_str(), program.log().size() + 1); });
}
