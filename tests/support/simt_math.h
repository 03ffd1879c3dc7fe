// Applies a SIMT function to many values, and compares results with a reference, for the tests of the math library.
#pragma once

#include <array>
#include <cfloat>

#include "support/device.h"
#include "support/small_formats.h"

namespace test {

// The bits of CTRL that steer saturation. The defaults are those with which a kernel starts.
struct Control {
  bool bit_60 = true;
  bool bit_48 = true;
  bool bit_50 = false;

  // Whether a result saturates, from a function with or without _sat in its name.
  [[nodiscard]] bool saturates(bool asked = false) const { return bit_60 ? !bit_48 : asked; }
};

inline constexpr Control saturating{true, false};
inline constexpr Control controls[] = {{}, saturating, {false, true}, {false, false}};

template <class In, class Out, class Body>
__simt_vf__ void apply_in_threads(Body body, __gm__ In* in, __gm__ Out* out, uint32_t count) {
  for (uint32_t i = threadIdx.x; i < count; i += blockDim.x) out[i] = body(in[i]);
}

template <class In, class Out, class Body>
__global__ __vector__ void apply_to_each(Body body, __gm__ In* in, __gm__ Out* out, uint32_t count, Control control) {
  AscendC::SetCtrlSpr<60, 60>(control.bit_60);
  AscendC::SetCtrlSpr<48, 48>(control.bit_48);
  AscendC::SetCtrlSpr<50, 50>(control.bit_50);
  asc_vf_call<apply_in_threads<In, Out, Body>>(dim3(64), body, in, out, count);
}

// Runs `body` in SIMT threads, once for each input. Any finding fails the test, unless the caller takes `findings`.
template <class Out, class In, class Body>
std::vector<Out> on_threads(const std::vector<In>& inputs, Body body, Control control = {},
                            std::string* findings = nullptr) {
  const DeviceCopy in(image_of(inputs)), out(Image(inputs.size() * sizeof(Out)));
  testing::internal::CaptureStderr();
  apply_to_each<In, Out><<<1, 0, nullptr>>>(body, in.as<In>(), out.as<Out>(), inputs.size(), control);
  const aclError status = aclrtSynchronizeDevice();
  const std::string text = testing::internal::GetCapturedStderr();
  EXPECT_EQ(status, ACL_SUCCESS) << text;
  if (findings != nullptr) *findings = text;
  EXPECT_TRUE(findings != nullptr || text.empty()) << text;
  std::vector<Out> results(inputs.size());
  const Image image = out.read();
  std::memcpy(results.data(), image.data(), image.size());
  return results;
}

// Several arguments or results.
template <class T, size_t count>
struct Several {
  T at[count];
};

template <class T>
inline constexpr RealFormat format_of = std::is_same_v<T, half>         ? half_format
                                        : std::is_same_v<T, bfloat16_t> ? bfloat16_format
                                                                        : float_format;

template <class T>
Exact exact(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

template <class T>
Exact rounded(Exact value, Direction direction = Direction::rint) {
  return format_of<T>.value(format_of<T>.bits(value, direction));
}

template <class T>
Exact largest() {
  return format_of<T>.value(format_of<T>.infinity() - 1);
}

template <class T>
Exact saturate(Exact value, bool saturates) {
  if (!saturates) return value;
  return std::isnan(value) ? 0 : std::clamp(value, -largest<T>(), largest<T>());
}

// For float and bfloat16_t.
inline bool is_subnormal(Exact value) { return value != 0 && std::fabs(value) < FLT_MIN; }
inline Exact flush(Exact value) { return is_subnormal(value) ? std::copysign(0.0L, value) : value; }

// Zeros, infinities and NaNs must be identical. The rest may be off by `ulps` of T.
template <class T>
bool is_close(Exact got, Exact want, Exact ulps) {
  const Exact nearest = rounded<T>(want);
  if (ulps == 0 || nearest == 0 || !std::isfinite(nearest)) return identical(got, nearest);
  const int exponent = std::max(std::ilogb(want), format_of<T>.least_exponent());
  return std::fabs(got - want) <= std::ldexp(ulps, exponent - format_of<T>.fraction_bits);
}

// Every `step`th bit pattern of half or bfloat16_t.
template <class T>
std::vector<T> all_of_16_bits(uint32_t step = 1) {
  std::vector<T> values;
  for (uint32_t bits = 0; bits <= 0xFFFF; bits += step)
    values.push_back(__builtin_bit_cast(T, static_cast<uint16_t>(bits)));
  return values;
}

// The values at which functions have special cases, with both signs.
template <class T>
std::vector<T> edges() {
  const RealFormat format = format_of<T>;
  std::vector<T> values;
  for (const Exact value :
       std::initializer_list<Exact>{0, format.value(1), format.value(format.one() - 1), format.value(format.one()), 0.5,
                                    1, 1.5, 2, 2.5, 3, largest<T>(), INFINITY, NAN}) {
    values.insert(values.end(),
                  {static_cast<T>(static_cast<float>(value)), static_cast<T>(static_cast<float>(-value))});
  }
  return values;
}

// The edges, then in turn a random bit pattern and a random value of at most `reach`.
template <class T>
std::vector<T> samples(size_t count, float reach, uint32_t seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values = edges<T>();
  while (values.size() < count) {
    values.push_back(__builtin_bit_cast(T, static_cast<ascsim::api::Unsigned<sizeof(T)>>(random())));
    values.push_back(static_cast<T>(std::uniform_real_distribution<float>(-reach, reach)(random)));
  }
  return values;
}

// Every combination of `edges`, then `count` random ones from `pool`.
template <size_t arity, class T>
std::vector<Several<T, arity>> combinations(const std::vector<T>& edges, const std::vector<T>& pool, size_t count) {
  size_t all = 1;
  for (size_t i = 0; i < arity; ++i) all *= edges.size();
  std::mt19937 random(arity);
  std::vector<Several<T, arity>> tuples(all + count);
  for (size_t i = 0; i < tuples.size(); ++i) {
    size_t digits = i;
    for (T& value : tuples[i].at) {
      value = i < all ? edges[digits % edges.size()] : pool[random() % pool.size()];
      digits /= edges.size();
    }
  }
  return tuples;
}

// Values next to each power of two and to its ties, and random ones of every length.
template <class Integer>
std::vector<Integer> integers() {
  std::mt19937_64 random(1);
  std::vector<Integer> values;
  for (size_t bit = 0; bit < 8 * sizeof(Integer); ++bit) {
    const uint64_t power = uint64_t{1} << bit;
    std::vector<uint64_t> centres{power, power + random() % power, power + random() % power};
    for (const int precision : {8, 11, 24}) {
      const uint64_t tie = power >> precision;
      centres.insert(centres.end(), {power + tie, power + 3 * tie, 2 * power - tie});
    }
    for (const uint64_t centre : centres) {
      for (const uint64_t value : {centre - 1, centre, centre + 1})
        values.insert(values.end(), {Integer(value), Integer(-value)});
    }
  }
  return values;
}

}  // namespace test
