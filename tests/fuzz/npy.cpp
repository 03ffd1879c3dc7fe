// Fuzzes the reader of `.npy` files, and that what ascsim writes comes back the same.
#include "cli/npy.h"

#include "fuzzer.h"
#include "status/refusal.h"

void ascsim::fuzz::try_input(std::string_view input) {
  cli::Array array;
  try {
    array = cli::read_npy(std::string(input), "x.npy");
  } catch (const Refusal&) {
    return;
  }
  require(array.data.size() * 8 == session::count_of(array.shape) * array.bits, "the data does not fit the shape");
  if (array.type == nullptr) return;
  const cli::Array again = cli::read_npy(cli::npy_header(*array.type, array.shape) + array.data, "y.npy");
  require(again.type == array.type && again.shape == array.shape && again.data == array.data,
          "a written array comes back changed");
}
