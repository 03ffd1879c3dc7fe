// Calls that the vendor's documentation forbids without saying that they fail.
#pragma once

#include <string_view>

namespace ascsim::runtime {

// Warns at the ACL call in progress, which then goes ahead.
void warn_of_misuse(std::string_view problem);

}  // namespace ascsim::runtime
