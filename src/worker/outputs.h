// Judges an operator's outputs once its kernel has ended, and publishes what it finds.
#pragma once

#include <span>

#include "check/shadow.h"
#include "check/touches.h"
#include "operators/call.h"
#include "session/comparison.h"

namespace ascsim::worker {

struct Output {
  const operators::Operator& op;
  std::string name;  // "y", or "y.1" for a tensor of a list
  operators::Place place;
  const operators::Tensor& tensor;
  std::span<const check::Touch> writes;  // of the whole launch
  const check::Shadow* shadow;           // null with checks off

  // "y[3, 17]"
  [[nodiscard]] std::string element(uint64_t index) const;
  // False only for an element that check_defined() reports.
  [[nodiscard]] bool defined(uint64_t index) const;
  // The last write of that element, or null.
  [[nodiscard]] const check::Touch* writer(uint64_t index) const;
};

// "vector core 3"
std::string core_of(const check::Touch& write);

// Reports elements that nothing wrote, and those that hold undefined data.
void check_defined(const Output& output);

using session::Tolerance;

// `expected` has as many elements as the output, of any type. Undefined elements are left out.
void compare(const Output& output, ge::DataType expected_type, const std::byte* expected, const Tolerance& tolerance);

}  // namespace ascsim::worker
