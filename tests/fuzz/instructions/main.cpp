// Fuzzes the instructions. An input picks a chip and a level of the CPU, and then makes calls until one faults.
#include "../fuzzer.h"
#include "draw.h"
#include "isa/simd.h"

void ascsim::fuzz::try_input(std::string_view input) {
  static WatchedCore older(*chips::find_model("dav-2201")->architecture);
  static WatchedCore newer(*chips::find_model("dav-3510")->architecture);
  if (input.empty()) return;
  const uint8_t machine = input.front();
  WatchedCore& core = machine % 2 == 0 ? older : newer;
  const std::span levels = isa::simd::levels();
  isa::simd::active = levels[machine / 2 % levels.size()];
  core.restart();

  constexpr int most_calls = 5;
  Draw in(input.substr(1), core);
  try {
    for (int call = 0; call < most_calls && !in.done(); ++call) {
      core.start_call();
      in.one_of<Call>(
          {vector_call, vector_call, vector_call, copy_call, copy_call, cube_call, cube_call, register_call})(in, core);
    }
  } catch (const isa::Fault& fault) {
    require(*fault.what() != '\0', "a fault has no message");
  } catch (const Impossible&) {
    return;
  }
}
