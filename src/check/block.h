// What every check of one core shares: which block it watches, and where its findings go.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "events/names.h"
#include "events/observer.h"
#include "report/location_of.h"

namespace ascsim::check {

using events::name;
using report::location;
using Notes = std::vector<report::Note>;

class Block {
 public:
  void begin(const events::CoreInfo& core, std::vector<report::Finding>& findings) {
    core_ = core;
    findings_ = &findings;
    reported_.clear();
  }

  [[nodiscard]] const events::CoreInfo& core() const { return core_; }

  // The compiler inserts nothing on cube cores.
  [[nodiscard]] bool auto_sync() const { return (core_.kernel->flags & abi::auto_sync) != 0 && !core_.cube; }

  [[nodiscard]] bool has(const abi::Site* site, report::Kind kind, report::Severity severity) const {
    return std::ranges::find(reported_, std::tuple(site, kind, severity)) != reported_.end();
  }

  // True once for each line, kind and severity. Ask before building a finding, as a loop comes by again and again.
  bool is_new(const abi::Site* site, report::Kind kind, report::Severity severity = report::Severity::error) {
    if (has(site, kind, severity)) return false;
    reported_.emplace_back(site, kind, severity);
    return true;
  }

  // The message follows the call's name.
  void add(const abi::Site* site, report::Kind kind, std::string_view message, Notes notes,
           report::Severity severity = report::Severity::error) {
    findings_->push_back(
        {severity, kind, location(site), fmt::format("{} {}", events::subject(site), message), std::move(notes)});
  }

 private:
  events::CoreInfo core_;
  std::vector<report::Finding>* findings_ = nullptr;
  std::vector<std::tuple<const abi::Site*, report::Kind, report::Severity>> reported_;
};

// "bytes 0..1023 of the 1024-byte buffer from line 9", for addresses [begin, end) on the chip.
inline std::string describe_bytes(uint64_t begin, uint64_t end, abi::Space space, const abi::Buffer& buffer) {
  if (buffer.site == nullptr || begin < buffer.begin)
    return fmt::format("bytes {}..{} of {}", begin, end - 1, name(space));
  return fmt::format("bytes {}..{} of the {}-byte buffer from line {}", begin - buffer.begin, end - 1 - buffer.begin,
                     buffer.end - buffer.begin, buffer.site->line);
}

// What a message calls another line than its own.
inline std::string_view other_subject(const abi::Site* site) {
  return *site->call == '\0' ? "a pointer access" : site->call;
}

}  // namespace ascsim::check
