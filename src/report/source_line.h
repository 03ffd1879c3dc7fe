// Reads a line of the user's source, to quote it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascsim::report {

// The line in UTF-8, without a byte-order mark or its line break. Empty if it cannot be read.
std::string source_line(const std::string& file, uint32_t number);

// All of them, likewise.
std::vector<std::string> source_lines(const std::string& file);

// Makes the text stand for the file, which need not exist.
void remember_source(const std::string& file, std::string text);

}  // namespace ascsim::report
