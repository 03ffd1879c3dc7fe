// The rule by which an output agrees with its expected values, for operators, kernels and programs alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "graph/types.h"

namespace ascsim::session {

using Number = long double;  // holds every 64-bit integer

// Packed as on the device. The parts of a complex number count as two.
struct Numbers {
  ge::DataType type;
  const std::byte* data;
};

// A number passes if |value - expected| <= absolute + relative * |expected|, or both are NaN.
struct Tolerance {
  std::optional<double> relative;  // each defaults by the output's type
  std::optional<double> absolute;
};

struct Miss {
  uint64_t index;  // of a number, so twice its element's for a complex type
  Number got;
  Number wanted;
  Number distance;  // infinite for a NaN
};

struct Differences {
  double relative;  // the tolerance that held
  double absolute;
  uint64_t count = 0;  // of elements, as the next two are
  uint64_t first = 0;
  uint64_t last = 0;
  std::vector<Miss> worst{};  // a few, the worst first
};

// Compares `elements` elements of `parts` numbers each. One that differs is left out if it is `excused`.
Differences differences(Numbers output, Numbers expected, uint64_t elements, uint64_t parts, const Tolerance& tolerance,
                        const std::function<bool(uint64_t)>& excused = {});

}  // namespace ascsim::session
