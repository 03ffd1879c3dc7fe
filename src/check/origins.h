// Where undefined bytes came from, and the tags that say so in shadow memory.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "report/finding.h"

namespace ascsim::check {

// The state of one byte. Above the lowest bit is the number of an origin.
using Tag = uint16_t;
inline constexpr Tag defined_tag = 0;
inline constexpr Tag mixed_bit = 1;   // it was computed from undefined and defined data together
inline constexpr Tag unread_tag = 2;  // nothing has written it, and nothing has read it yet

// It holds copies of all its text, as it may outlive the code that it describes.
struct Origin {
  report::Location read;    // where the bytes were first read, or were left undefined
  std::string story;        // of that line, such as "Add reads bytes 0..31 of ..., which nothing has written"
  report::Location buffer;  // where their buffer was allocated
  report::Location mixed;
  std::string mixer;  // the call at that line
  std::string kernel;

  auto operator<=>(const Origin&) const = default;
};

// The origins of the whole process. When the numbers run out, origins that begin at the same line share one.
Tag tag_of(const Origin& origin);
Origin origin_of(Tag tag);

// The lines that led up to a use of undefined data. That of the first read is left out unless `with_read`.
std::vector<report::Note> trail(const Origin& origin, bool with_read);

}  // namespace ascsim::check
