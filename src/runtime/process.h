// What ascsim does to the process as a whole: reads its options, prints its findings, and decides its exit status.
#pragma once

#include <string>

#include "report/ledger.h"
#include "runtime/options.h"

namespace ascsim::report {
struct KernelProfile;
}  // namespace ascsim::report

namespace ascsim::runtime {

// Read as the library loads. A mistake in them ends the program.
const Options& options();

// Prints a finding unless the same text has been printed, counts it towards the exit status, and returns the text.
std::string publish(const report::Finding& finding);

// Keeps it for the folder of the option `profile`.
void publish(report::KernelProfile profile);

// Prints that something the options ask for cannot be done, and counts that towards the exit status.
void complain(std::string_view message);

// Gives the process this exit status, unless it has a graver one.
void raise_verdict(int status);

// Ends the process at once, for a mistake in its options.
[[noreturn]] void refuse_options(const Refusal& error);

// These two are for a process that judges one call after another, and hands the findings on.
struct Verdict {
  int status;
  std::vector<report::Entry> entries;
};
void keep_findings_quiet();
// What has been found since the last time.
Verdict take_verdict();

}  // namespace ascsim::runtime
