// What ascsim does to the process as a whole: reads its options, prints its findings, and decides its exit status.
#pragma once

#include <string>

#include "report/finding.h"
#include "runtime/options.h"

namespace ascsim::runtime {

// Read as the library loads. A mistake in them ends the program.
const Options& options();

// Prints a finding unless the same text has been printed, counts it towards the exit status, and returns the text.
std::string publish(const report::Finding& finding);

}  // namespace ascsim::runtime
