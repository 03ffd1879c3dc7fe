// Deals with text that users wrote: guesses at misspelt names, and makes any bytes safe to show.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ascsim::report {

// The index of the name that is fewest edits away, whatever the case of `text`.
size_t nearest(std::string_view text, std::span<const std::string_view> names);

// Valid UTF-8 that cannot steer a terminal: other bytes become \xNN. The control characters in `kept` stay.
std::string printable(std::string_view text, std::string_view kept = "");

}  // namespace ascsim::report
