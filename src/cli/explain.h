// `ascsim explain`.
#pragma once

#include <string>

#include "report/finding.h"

namespace ascsim::cli {

// What the kind means, with a wrong and a right example.
std::string explain(report::Kind kind);

// One line for each kind.
std::string list_kinds();

}  // namespace ascsim::cli
