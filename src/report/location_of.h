// Turns the compiler's record of a place into a report's.
#pragma once

#include "report/finding.h"

namespace ascsim::report {

// A template, because reports know nothing of the ABI.
template <class Site>
Location location(const Site* site) {
  return site == nullptr ? Location{} : Location{site->file, site->line, site->column};
}

}  // namespace ascsim::report
