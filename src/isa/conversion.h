// Computes the lanes of a conversion, as a short chain of tuned loops.
//
// A source is first widened to float, or to a 64-bit type if float cannot hold it, and then narrowed. That takes one
// loop for each type, not one for each pair of types, and the common conversions to and from float are a single loop.
#pragma once

#include <boost/container/static_vector.hpp>

#include "ascsim/abi/convert.h"
#include "isa/lanes.h"
#include "numeric/rounding.h"

namespace ascsim::isa {

numeric::Rounding rounding_of(abi::Round mode);

// The bit pattern of `value` as half, bfloat16_t or int32_t. Assumed: the scalar unit does not follow CTRL.
uint32_t convert_scalar(float value, abi::Type to, abi::Round mode);

class Conversion {
 public:
  struct Settings {
    numeric::Rounding rounding = numeric::Rounding::nearest_even;
    ControlRegister control;
    float scale = 1;
    bool keeps_negative_zero = true;  // when rounding to an integral value of the same type
  };

  Conversion(abi::CastOp op, abi::Type to, abi::Type from, const Settings& settings);

  void set_scale(float scale) { settings_.scale = scale; }

  void run(const Context& context, const LanePlan& plan, const LaneOperand& dst,
           std::span<const LaneOperand> sources) const;

  // Converts consecutive lanes. `sources` has two entries; the second is null if the operation has one source.
  static void run_chain(std::byte* dst, const std::byte* const* sources, size_t count, const void* self);

 private:
  // These two return the type that they leave the lanes in.
  abi::Type add_widening(abi::Type from, abi::Type to);
  abi::Type add_operation(abi::CastOp op, abi::Type from);
  void add_narrowing(abi::Type to, abi::Type held);
  void add_small_narrowing(abi::Type to, abi::Type from);
  void add_rounding_to_integral();

  Settings settings_;
  uint32_t parts_ = 1;  // of a lane: a complex number is converted as two real ones
  uint32_t to_bits_;
  uint32_t from_bits_;
  boost::container::static_vector<LaneKernel, 4> stages_;
};

}  // namespace ascsim::isa
