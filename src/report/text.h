// Prints findings in compiler form, so that editors jump to them.
#pragma once

#include <string>

#include "report/finding.h"

namespace ascsim::report {

struct Style {
  bool colour = false;
  bool source = true;  // quote the finding's line, when its file can be read
};

// Whether the descriptor is a terminal whose user wants colour.
bool wants_colour(int descriptor);

std::string to_text(const Finding& finding, Style style = {});

}  // namespace ascsim::report
