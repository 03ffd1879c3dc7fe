// Reads numbers of every element type, and finds those that are too far from what was expected.
#include "session/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "numeric/small_floats.h"

namespace ascsim::session {
namespace {

constexpr size_t worst_shown = 5;

template <class T>
T load(const std::byte* data, uint64_t i) {
  T value;
  std::memcpy(&value, data + i * sizeof value, sizeof value);
  return value;
}

unsigned nibble(const std::byte* data, uint64_t i) { return load<uint8_t>(data, i / 2) >> (i % 2 * 4) & 15; }

Number number_at(ge::DataType type, const std::byte* data, uint64_t i) {
  switch (type) {
    case ge::DT_FLOAT:
    case ge::DT_COMPLEX64:
      return load<float>(data, i);
    case ge::DT_FLOAT16:
    case ge::DT_COMPLEX32:
      return numeric::half_to_float(load<uint16_t>(data, i));
    case ge::DT_DOUBLE:
      return load<double>(data, i);
    case ge::DT_BF16:
      return numeric::bfloat16_to_float(load<uint16_t>(data, i));
    case ge::DT_FLOAT8_E4M3FN:
      return numeric::e4m3_values[load<uint8_t>(data, i)];
    case ge::DT_FLOAT8_E5M2:
      return numeric::e5m2_values[load<uint8_t>(data, i)];
    case ge::DT_FLOAT8_E8M0:
      return numeric::e8m0_values[load<uint8_t>(data, i)];
    case ge::DT_HIFLOAT8:
      return numeric::hif8_values[load<uint8_t>(data, i)];
    case ge::DT_FLOAT4_E2M1:
      return numeric::e2m1_values[nibble(data, i)];
    case ge::DT_FLOAT4_E1M2:
      return numeric::e1m2_values[nibble(data, i)];
    case ge::DT_INT4:
      return static_cast<int>(nibble(data, i) ^ 8) - 8;
    case ge::DT_INT8:
      return load<int8_t>(data, i);
    case ge::DT_INT16:
      return load<int16_t>(data, i);
    case ge::DT_INT32:
      return load<int32_t>(data, i);
    case ge::DT_INT64:
      return load<int64_t>(data, i);
    case ge::DT_UINT16:
      return load<uint16_t>(data, i);
    case ge::DT_UINT32:
      return load<uint32_t>(data, i);
    case ge::DT_UINT64:
      return load<uint64_t>(data, i);
    case ge::DT_BOOL:
      return load<uint8_t>(data, i) != 0 ? 1 : 0;
    default:
      return load<uint8_t>(data, i);
  }
}

double usual_tolerance(ge::DataType type) {
  if (type == ge::DT_FLOAT || type == ge::DT_COMPLEX64 || type == ge::DT_DOUBLE) return 1e-4;
  if (type == ge::DT_FLOAT16 || type == ge::DT_COMPLEX32) return 1e-3;
  return type == ge::DT_BF16 ? 8e-3 : 0;
}

// Whether a wider expected value rounds to the infinity that the output has.
bool overflows_to(Number got, Number wanted, ge::DataType type) {
  const auto value = static_cast<double>(wanted);
  if (type == ge::DT_FLOAT16) return got == numeric::half_to_float(numeric::double_to_half(value));
  if (type == ge::DT_BF16) return got == numeric::bfloat16_to_float(numeric::double_to_bfloat16(value));
  return type == ge::DT_FLOAT && got == static_cast<float>(value);
}

}  // namespace

Differences differences(Numbers output, Numbers expected, uint64_t elements, uint64_t parts, const Tolerance& tolerance,
                        const std::function<bool(uint64_t)>& excused) {
  const double usual = usual_tolerance(output.type);
  Differences found{tolerance.relative.value_or(usual), tolerance.absolute.value_or(usual)};
  for (uint64_t i = 0; i < elements * parts; ++i) {
    const Number got = number_at(output.type, output.data, i);
    const Number wanted = number_at(expected.type, expected.data, i);
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    const Number distance = std::isnan(got - wanted) ? INFINITY : std::abs(got - wanted);
    if (std::isfinite(distance) && distance <= found.absolute + found.relative * std::abs(wanted)) continue;
    const uint64_t element = i / parts;
    if ((std::isinf(got) && overflows_to(got, wanted, output.type)) || (excused && excused(element))) continue;
    if (found.count == 0) found.first = element;
    if (found.count == 0 || found.last != element) ++found.count;
    found.last = element;
    found.worst.insert(std::ranges::upper_bound(found.worst, distance, std::greater(), &Miss::distance),
                       {i, got, wanted, distance});
    if (found.worst.size() > worst_shown) found.worst.pop_back();
  }
  return found;
}

}  // namespace ascsim::session
