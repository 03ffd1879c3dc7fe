// Orders the elements of any type as signed integers, which compare quickly and alike on every CPU.
#pragma once

#include <limits>
#include <type_traits>

#include "ascsim/abi/base.h"

namespace ascsim::isa {

// `Rank` is the signed integer of the element's size. The better element has the higher rank: -0 is less than +0,
// and a NaN beats every number whichever way the order runs.
template <class Rank>
class Ranking {
 public:
  Ranking(abi::Type type, bool smallest_wins) : flip_(smallest_wins ? ~0 : 0) {
    using enum abi::Type;
    if (type == u16 || type == u32 || type == u64) flip_ ^= Limits::min();
    if (type != f16 && type != f32) return;
    magnitude_ = Limits::max();
    nans_ = static_cast<Rank>(type == f16 ? 0x3FF : 0x7FFFFF);
  }

  // Subtracting the count of NaNs of one sign wraps those at the bottom round to the top.
  [[nodiscard]] Rank rank(Rank bits) const { return static_cast<Unsigned>(fold(bits) ^ flip_) - nans_; }
  [[nodiscard]] Rank bits(Rank rank) const { return fold((static_cast<Unsigned>(rank) + nans_) ^ flip_); }

  // Only a NaN ranks above this.
  [[nodiscard]] Rank best_number() const { return Limits::max() - 2 * nans_; }

 private:
  using Limits = std::numeric_limits<Rank>;
  using Unsigned = std::make_unsigned_t<Rank>;

  // Turns sign and magnitude into two's complement order, and back.
  [[nodiscard]] Rank fold(Rank bits) const { return bits ^ (bits >> Limits::digits & magnitude_); }

  Rank flip_;
  Rank magnitude_ = 0;
  Unsigned nans_ = 0;
};

}  // namespace ascsim::isa
