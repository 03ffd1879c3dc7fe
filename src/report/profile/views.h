// The views of a profile. docs/profiling.md gives their formats.
#pragma once

#include <iosfwd>
#include <span>

#include "report/ledger.h"
#include "report/profile/launches.h"

namespace ascsim::report {

std::string terminal_text(const Launches& launches, bool colour);

void write_summary(std::ostream& out, const Launches& launches);
void write_trace(std::ostream& out, const Launches& launches);
void write_page(std::ostream& out, const Launches& launches, std::span<const Entry> findings);

// The file names of the vendor's profiler.
std::vector<std::string_view> table_names();
void write_table(std::ostream& out, std::string_view file, const Launches& launches);

// Parts of summary.json, for the other views in JSON: its members before `kernels`, one of those, and a string.
std::string summary_head(const Launches& launches);
std::string summary_entry(const Launch& launch);
std::string json_string(std::string_view text);

}  // namespace ascsim::report
