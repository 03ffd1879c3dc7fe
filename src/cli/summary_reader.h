// Reads what a comparison needs of a profile's summary.json.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascsim::cli {

// All text in these is safe to print.
struct SavedPipe {
  std::string name;  // with its kind of core
  double busy_us;
};

struct SavedAdvice {
  std::string kind;
  std::string place;  // as a compiler's prefix
  std::string message;
  double gain_us;
};

struct SavedLaunch {
  double duration_us;
  std::string bottleneck;
  bool has_pipes = false;  // and advice
  std::vector<SavedPipe> pipes{};
  std::vector<SavedAdvice> advice{};
};

struct SavedKernel {
  std::string name;
  std::vector<SavedLaunch> launches{};
};

struct SavedProfile {
  std::vector<SavedKernel> kernels;  // in the order of their first launches
  int64_t unlisted = 0;              // launches
};

// From a folder or the file itself. Throws Refusal.
SavedProfile read_summary(const std::string& path);

}  // namespace ascsim::cli
