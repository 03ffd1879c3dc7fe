// For test programs that provoke findings on purpose, and read them from standard error.
#pragma once

// From now on a finding is printed each time that it is made, with that time's numbers.
extern "C" __attribute__((visibility("default"))) void ascsim_print_repeats();
