// What messages call memories, pipes and accesses.
#pragma once

#include <array>
#include <string_view>

#include "ascsim/abi/base.h"
#include "events/access.h"

namespace ascsim::events {

constexpr std::string_view name(abi::Space space) {
  constexpr std::array names{"no memory",
                             "Global Memory",
                             "the Unified Buffer",
                             "L1",
                             "L0A",
                             "L0B",
                             "L0C",
                             "the bias table",
                             "the Fixpipe buffer",
                             "the SSBuffer",
                             "L0A's scales",
                             "L0B's scales",
                             "the sparse index buffer",
                             "the first vector core's Unified Buffer",
                             "the second vector core's Unified Buffer"};
  return names.at(static_cast<size_t>(space));
}

// Without PIPE_. Empty for a number that is no pipe.
constexpr std::string_view name(abi::Pipe pipe) {
  constexpr std::array names{"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL", "", "", "", "FIX"};
  return static_cast<size_t>(pipe) < names.size() ? names[static_cast<size_t>(pipe)] : "";
}

constexpr std::string_view verb(Mode mode) { return mode == Mode::read ? "reads" : "writes"; }

// What a message about a site starts with.
constexpr std::string_view subject(const abi::Site* site) { return *site->call == '\0' ? "this line" : site->call; }

}  // namespace ascsim::events
