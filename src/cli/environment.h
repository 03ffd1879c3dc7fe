// `ascsim env`.
#pragma once

namespace ascsim::cli {

// Prints the shell exports under which the vendor's projects find this installation.
void print_environment();

}  // namespace ascsim::cli
