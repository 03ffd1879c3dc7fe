// Writes findings as JSON. docs/findings.md gives the format.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "report/ledger.h"

namespace ascsim::report {

// `complete` says that the program has ended, so that nothing more can be found.
std::string to_json(std::span<const Entry> entries, bool complete);

// Replaces the file in one step, so that no reader sees half of it. Throws std::runtime_error.
void write_json(const std::filesystem::path& file, std::span<const Entry> entries, bool complete);

}  // namespace ascsim::report
