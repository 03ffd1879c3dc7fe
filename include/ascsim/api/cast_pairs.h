// Looks pairs of types up in the table of conversions, at compile time.
#pragma once

#include "ascsim/abi/convert.h"
#include "ascsim/api/types.h"

namespace ascsim::api::casts {

enum Function : uint8_t {
  Cast,
  AddReluCast,
  SubReluCast,
  MulCast,
  MulsCast,
  AddDeqRelu,
  CastDequant,
  RegisterCast,
  Truncate
};

constexpr abi::RoundSet set_of(abi::Round mode) { return 1U << static_cast<int>(mode); }

inline constexpr abi::RoundSet absent = 0, any = 0xFF, none = set_of(abi::Round::none);
inline constexpr abi::RoundSet trunc = set_of(abi::Round::trunc), odd = set_of(abi::Round::odd);
inline constexpr abi::RoundSet rint = set_of(abi::Round::rint), round = set_of(abi::Round::round);
inline constexpr abi::RoundSet hybrid = set_of(abi::Round::hybrid);
inline constexpr abi::RoundSet directed = rint | set_of(abi::Round::floor) | set_of(abi::Round::ceil) | round | trunc;

struct Pair {
  Function function;
  const char* name;
  abi::Type from;
  abi::Type to;
  abi::RoundSet here;
  abi::RoundSet elsewhere;  // on the other chip
};

constexpr abi::RoundSet for_this_chip(abi::RoundSet on_2201, abi::RoundSet on_3510) {
  return arch == 2201 ? on_2201 : on_3510;
}

inline constexpr Pair pairs[] = {
#define ASCSIM_CAST(function, from, to, on_2201, on_3510) \
  {function,                                              \
   #function,                                             \
   abi::Type::from,                                       \
   abi::Type::to,                                         \
   for_this_chip(on_2201, on_3510),                       \
   for_this_chip(on_3510, on_2201)},
#include "ascsim/api/tables/cast.inc"
#undef ASCSIM_CAST
};

constexpr Pair find(Function function, abi::Type from, abi::Type to) {
  const char* name = nullptr;
  for (const Pair& pair : pairs) {
    if (pair.function != function) continue;
    if (pair.from == from && pair.to == to) return pair;
    name = pair.name;
  }
  return {function, name, from, to, absent, absent};
}

constexpr Message refusal(const Pair& asked) {
  Message message;
  message << asked.name << " does not take " << asked.from << " to " << asked.to << " on " << arch_name;
  if (asked.elsewhere != absent) message << ", only on " << other_arch_name;
  const char* separator = "; from that type it gives ";
  for (const Pair& pair : pairs) {
    if (pair.function != asked.function || pair.from != asked.from || pair.here == absent) continue;
    message << separator << pair.to;
    separator = ", ";
  }
  return message;
}

// The table's row for a pair that this chip takes.
template <Function function, class To, class From>
constexpr Pair require() {
  constexpr Pair pair = find(function, type_of<From>, type_of<To>);
  static_assert(pair.here != absent, refusal(pair));
  return pair;
}

}  // namespace ascsim::api::casts
