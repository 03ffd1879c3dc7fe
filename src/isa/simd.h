// Compiles one plain loop for each CPU level, and picks among the copies at run time.
//
//   void negate(std::byte* dst, const std::byte* const* sources, size_t count, const void*) {
//     const std::byte* src = sources[0];
//     simd::each_lane(count, [=](size_t i) { simd::store(dst, i, -simd::load<float>(src, i)); });
//   }
//   run_lanes(context, plan, dst, sources, simd::tuned<negate>(), nullptr);
//
// Every level must give the same bits. IEEE arithmetic does, except in which NaN comes out: pass results through
// canonical(). Sums keep their order, because nothing here is compiled with -ffast-math.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#ifdef __x86_64__
#define ASCSIM_AVX2 [[gnu::target("avx2,f16c,fma,bmi,bmi2")]]
#define ASCSIM_AVX512 \
  [[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,avx2,f16c,fma,bmi,bmi2"), clang::min_vector_width(512)]]
#else
#define ASCSIM_AVX2
#define ASCSIM_AVX512
#endif

namespace ascsim::isa::simd {

enum class Level : uint8_t { baseline, avx2, avx512 };

// The levels that this CPU has, the best last.
std::span<const Level> levels();

// The level that tuned() picks: the best, unless a test sets another of levels() while no kernel runs.
extern Level active;

namespace detail {

template <auto loop>
struct Copies;

template <class Result, class... Args, Result (*loop)(Args...)>
struct Copies<loop> {
  ASCSIM_AVX2 [[gnu::flatten]] static Result avx2(Args... args) { return loop(args...); }
  ASCSIM_AVX512 [[gnu::flatten]] static Result avx512(Args... args) { return loop(args...); }
};

}  // namespace detail

// `loop` compiled for the active level. Only what is inlined into it is tuned, so mark a large callee always_inline.
template <auto loop>
decltype(loop) tuned() {
#ifdef __x86_64__
  if (active == Level::avx512) return detail::Copies<loop>::avx512;
  if (active == Level::avx2) return detail::Copies<loop>::avx2;
#endif
  return loop;
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"  // a level may have no vector form of a rule
// Calls rule(0) to rule(count - 1). No call may read what another writes, which spares the checks for overlap.
// Capture pointers and parameters by value, or they are read again for each lane.
template <class Rule>
[[gnu::always_inline]] inline void each_lane(size_t count, Rule rule) {
#pragma clang loop vectorize(assume_safety) interleave_count(2)
  for (size_t i = 0; i < count; ++i) [[clang::always_inline]]
    rule(i);
}
#pragma clang diagnostic pop

template <class T>
T load(const std::byte* base, size_t lane) {
  T value;
  std::memcpy(&value, base + lane * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void store(std::byte* base, size_t lane, T value) {
  std::memcpy(base + lane * sizeof(T), &value, sizeof(T));
}

// The NaN of every arithmetic result. Rounded to half or bfloat16_t, it is 0x7fff.
inline constexpr uint32_t nan_bits = 0x7fffffff;

// CPUs, and orders of operands, differ in the sign and payload of a NaN.
inline float canonical(float value) { return __builtin_isnan(value) != 0 ? std::bit_cast<float>(nan_bits) : value; }

}  // namespace ascsim::isa::simd
