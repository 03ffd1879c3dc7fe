// Collects the log of a host function, and leaves one that crashes by a jump out of the signal's handler.
#include "operators/host_code.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <pthread.h>
#include <sys/time.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstring>
#include <sstream>

#include "operators/registry.h"
#include "runtime/process.h"
#include "runtime/toolchain.h"

namespace ascsim::operators {
namespace {

constexpr size_t most_notes = 16;
thread_local std::vector<report::Note> logged;

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM};
constexpr int called_exit = -1;  // in place of a signal
bool survives = false;
bool guarding = false;
pthread_t guarded_thread;
sigjmp_buf escape;
std::array<void*, 32> frames;
int depth = 0;

void on_signal(int signal) {
  if (signal == SIGALRM && pthread_equal(pthread_self(), guarded_thread) == 0) {
    pthread_kill(guarded_thread, signal);
    return;
  }
  depth = backtrace(frames.data(), frames.size());
  siglongjmp(escape, signal);
}

class Guard {
 public:
  Guard() {
    guarded_thread = pthread_self();
    guarding = true;
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK;
    for (size_t i = 0; i < fatal_signals.size(); ++i) sigaction(fatal_signals[i], &action, &before_[i]);
    set_timer(runtime::options().timeout);
  }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() {
    guarding = false;
    set_timer({});
    for (size_t i = 0; i < fatal_signals.size(); ++i) sigaction(fatal_signals[i], &before_[i], nullptr);
  }

 private:
  static void set_timer(std::chrono::duration<double> limit) {
    const auto micro = static_cast<int64_t>(std::min(limit.count(), 1e9) * 1e6);
    const itimerval timer{.it_value = {micro / 1'000'000, micro % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }

  std::array<struct sigaction, fatal_signals.size()> before_{};
};

// The innermost line of the user's on the stack that the handler saw. `place` lies in the same library.
report::Location line_of_crash(Place place) {
  constexpr int faulting_frame = 2;  // after the handler's and the kernel's; those beyond it are return addresses
  Dl_info library{};
  if (dladdr(place.file, &library) == 0) return location(place);
  std::vector<std::string> command{"addr2line", "-i", "-e", library.dli_fname};
  for (int i = faulting_frame; i < depth; ++i) {
    Dl_info frame{};
    if (dladdr(frames[i], &frame) == 0 || frame.dli_fbase != library.dli_fbase) continue;
    command.push_back(fmt::format(
        "{:x}", static_cast<char*>(frames[i]) - static_cast<char*>(frame.dli_fbase) - (i > faulting_frame ? 1 : 0)));
  }
  std::istringstream lines(runtime::Workshop().run(command).log);
  for (std::string line; std::getline(lines, line);) {
    const size_t colon = line.rfind(':');
    if (!line.starts_with('/') || line.find("/include/c++/") != std::string::npos ||
        line.starts_with(std::filesystem::canonical(runtime::installation() / "include").string()))
      continue;
    if (const uint32_t number = std::strtoul(line.c_str() + colon + 1, nullptr, 10); number != 0)
      return {line.substr(0, colon), number};
  }
  return location(place);
}

std::string crash(int signal) {
  switch (signal) {
    case SIGALRM:
      return fmt::format("is still running after {} s", runtime::options().timeout.count());
    case called_exit:
      return "calls exit";
    case SIGFPE:
      return "crashes, by an integer division by zero";
    case SIGABRT:
      return "aborts";
    case SIGILL:
    case SIGTRAP:
      return "crashes; a function may have ended without returning its value";
    default:
      return "crashes, by a null or stray pointer or a stack overflow";
  }
}

struct Problem {
  std::string text;  // empty: none
  bool returned = false;
};

Problem attempt(const std::function<ge::graphStatus()>& function) {
  try {
    const ge::graphStatus status = function();
    if (status == ge::GRAPH_SUCCESS) return {};
    return {status == ge::GRAPH_FAILED ? "returns GRAPH_FAILED" : fmt::format("returns the failure {}", status), true};
  } catch (const std::exception& error) {
    return {fmt::format("throws an exception: {}", error.what())};
  } catch (...) {
    return {"throws an exception"};
  }
}

int attempt_guarded(const std::function<ge::graphStatus()>& function, Problem& problem) {
  const Guard guard;
  const int signal = sigsetjmp(escape, 1);  // NOLINT(bugprone-*): a process that has jumped here only reports and ends
  if (signal == 0) problem = attempt(function);
  return signal;
}

}  // namespace

void log(LogLevel level, Place place, const char* subject, const char* format, ...) {
  static const char* const prints = std::getenv("ASCEND_SLOG_PRINT_TO_STDOUT");
  const bool printed = prints != nullptr && std::strcmp(prints, "1") == 0;
  if (!printed && (level < LogLevel::warning || logged.size() >= most_notes)) return;
  std::array<char, 1024> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  constexpr std::array levels{"DEBUG", "INFO", "WARNING", "ERROR"};
  if (printed)
    fmt::print("[{}] {}:{} {}: {}\n", levels.at(static_cast<size_t>(level)), place.file, place.line, subject,
               text.data());
  if (level >= LogLevel::warning && logged.size() < most_notes) logged.push_back({location(place), text.data()});
}

void survive_host_crashes() {
  static std::array<char, 1 << 16> room;
  const stack_t stack{.ss_sp = room.data(), .ss_size = room.size()};
  sigaltstack(&stack, nullptr);
  backtrace(frames.data(), 1);  // its first call loads a library, which a handler must not
  std::atexit([] {
    if (guarding && pthread_equal(pthread_self(), guarded_thread) != 0) on_signal(called_exit);
  });
  survives = true;
}

void run_host_code(const std::string& what, Place place, const std::function<ge::graphStatus()>& function,
                   const std::function<std::string()>& given) {
  logged.clear();
  Problem problem;
  int signal = 0;
  if (survives) {
    signal = attempt_guarded(function, problem);
  } else {
    problem = attempt(function);
  }
  if (signal == 0 && problem.text.empty()) return;
  report::Finding finding{.kind = signal == SIGALRM ? report::Kind::timeout : report::Kind::bad_parameter,
                          .location = signal == 0 ? location(place) : line_of_crash(place),
                          .message = what + " " + (signal == 0 ? problem.text : crash(signal)),
                          .notes = logged};
  if (given) finding.notes.push_back({{}, "it was given " + given()});
  throw HostFault(std::move(finding), signal != 0, problem.returned);
}

}  // namespace ascsim::operators
