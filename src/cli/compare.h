// `ascsim profile --compare`: what a change did.
#pragma once

#include <string>

namespace ascsim::cli {

// Each is a profile's folder, or its summary.json. Returns the text to print. Throws Refusal.
std::string compare_profiles(const std::string& before, const std::string& after);

}  // namespace ascsim::cli
