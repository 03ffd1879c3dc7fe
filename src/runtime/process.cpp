// The start and the end of the process.
#include "runtime/process.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include "ascsim/findings.h"
#include "report/json.h"
#include "report/ledger.h"
#include "report/profile/folder.h"
#include "report/text.h"
#include "runtime/device.h"
#include "runtime/stream.h"

namespace ascsim::runtime {
namespace {

// Each one wins over those before it.
constexpr std::array statuses{0,
                              exit_status::failed,
                              exit_status::usage,
                              exit_status::unsupported,
                              exit_status::error_found,
                              exit_status::timed_out};

// The report is rewritten as findings come, because _exit() and signals give no notice. So that this stays cheap,
// new findings and repeats each do so only this many times, and then once in as many.
constexpr int64_t prompt_writes = 256;

struct Process {
  Options options;
  report::Suppressions suppressions;
  std::optional<report::ProfileFolder> profile;  // guarded by the mutex
  pid_t id = getpid();

  std::mutex mutex;  // guards the rest
  report::Ledger ledger;
  report::Ledger profiled;  // the same, and those that take_verdict() has handed on
  int64_t repeats = 0;
  bool report_failed = false;
};

std::atomic<int> verdict = 0;  // 0: the program's own status stands
std::atomic<bool> prints_repeats = false;
std::atomic<bool> quiet = false;
struct sigaction programs_abort_action;

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fflush(stderr);
}

Process* start() {
  const char* text = std::getenv(options_variable);
  try {
    Options options = parse_options(text == nullptr ? "" : text);
    report::Suppressions suppressions = open_files(options);
    std::optional<report::ProfileFolder> profile;
    if (!options.profile.empty()) profile.emplace(options.profile);
    return new Process{std::move(options), std::move(suppressions), std::move(profile)};
  } catch (const Refusal& error) {
    refuse_options(error);
  } catch (const std::runtime_error& error) {
    refuse_options({exit_status::usage, error.what()});
  }
}

Process& process() {
  static Process& state = *start();  // never destroyed: destructors launch kernels too
  return state;
}

int status_for(const report::Finding& finding) {
  if (finding.kind == report::Kind::timeout) return exit_status::timed_out;
  if (finding.kind == report::Kind::unsupported) return exit_status::unsupported;
  return finding.severity == report::Severity::error ? exit_status::error_found : 0;
}

void write_report(Process& state, bool complete) {
  if (state.options.report.empty() || state.id != getpid()) return;
  try {
    report::write_json(state.options.report, state.ledger.entries(), complete);
  } catch (const std::runtime_error& error) {
    if (!std::exchange(state.report_failed, true)) complain(error.what());
    raise_verdict(exit_status::usage);
  }
}

void write_profile(const Process& state) {
  if (!state.profile) return;
  try {
    print(state.profile->write(state.profiled.entries()));
  } catch (const std::runtime_error& error) {
    print(state.profile->text());
    complain(error.what());
  }
}

void conclude() {
  Process& state = process();
  if (state.id != getpid()) return;  // a forked child leaves both to its parent
  const std::scoped_lock lock(state.mutex);
  write_report(state, true);
  write_profile(state);
  print(state.ledger.summary());
}

// Nothing here allocates: abort() may come from inside malloc. The report already holds what was found.
void on_abort(int signal, siginfo_t* info, void* context) {
  const struct sigaction& action = programs_abort_action;
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) {
    action.sa_handler(signal);
  }
  _exit(verdict);
}

[[gnu::constructor]] void start_process() { process(); }

// The loader runs this after the destructors of the program, and of every library that uses this one.
[[gnu::destructor]] void end_process() {
  Stream::drain_all();
  if (verdict == 0 && options().check && cleans_up()) device().memory().report_leaks();
  std::cout.flush();
  std::clog.flush();
  std::fflush(nullptr);
  conclude();
  if (verdict != 0) _exit(verdict);
}

}  // namespace

const Options& options() { return process().options; }

void raise_verdict(int status) {
  if (std::ranges::find(statuses, status) <= std::ranges::find(statuses, verdict.load())) return;
  if (verdict.exchange(status) != 0 || quiet) return;
  // A program that asserts on its results aborts because of the error, which must not hide it.
  struct sigaction action{};
  action.sa_sigaction = on_abort;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGABRT, &action, &programs_abort_action);
}

void refuse_options(const Refusal& error) {
  print(fmt::format("ascsim: error: {}: {}\n", options_variable, error.what()));
  std::fflush(nullptr);
  _exit(error.status());
}

std::string publish(const report::Finding& finding) {
  Process& state = process();
  std::string text = report::to_text(finding, {.source = false});
  if (finding.severity == report::Severity::warning && !state.options.check) return text;
  const bool suppressed = state.suppressions.cover(finding);
  const std::scoped_lock lock(state.mutex);
  if (!suppressed) raise_verdict(status_for(finding));
  if (state.profile) state.profiled.add(finding, suppressed);
  const bool is_new = state.ledger.add(finding, suppressed).count == 1;
  if (!suppressed && !quiet && (is_new || prints_repeats))
    print(report::to_text(finding, {.colour = report::wants_colour(STDERR_FILENO)}));
  const int64_t so_far = is_new ? std::ssize(state.ledger.entries()) : ++state.repeats;
  if (so_far <= prompt_writes || so_far % prompt_writes == 0) write_report(state, false);
  return text;
}

void publish(report::KernelProfile profile) {
  Process& state = process();
  const std::scoped_lock lock(state.mutex);
  if (state.profile) state.profile->add(std::move(profile));
}

void complain(std::string_view message) {
  print(fmt::format("ascsim: error: {}\n", message));
  raise_verdict(exit_status::usage);
}

void keep_findings_quiet() { quiet = true; }

Verdict take_verdict() {
  const std::scoped_lock lock(process().mutex);
  return {verdict.exchange(0), std::exchange(process().ledger, {}).entries()};
}

}  // namespace ascsim::runtime

void ascsim_print_repeats() { ascsim::runtime::prints_repeats = true; }
