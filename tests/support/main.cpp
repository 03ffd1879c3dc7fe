// The main function of the API tests.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "ascsim/findings.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  ascsim_print_repeats();  // tests run one line with many values
  aclInit(nullptr);
  aclrtSetDevice(0);
  const int status = RUN_ALL_TESTS();
  // Tests provoke findings on purpose, and a normal exit would turn those into status 66.
  std::fflush(nullptr);
  std::_Exit(status);
}
