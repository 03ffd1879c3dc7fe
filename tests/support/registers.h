// Runs statements in a vector function on random registers, and compares what they leave with a model of one lane.
#pragma once

#include <array>
#include <functional>

#include "c_api/asc_simd.h"
#include "support/device.h"

namespace test {

namespace Reg = AscendC::Reg;

// Places in the Unified Buffer. A register has room for a double one.
namespace place {
inline constexpr uint32_t a = 0, b = 512, d = 1024, e = 1536, m = 2048, k = 2080, indices = 2560, in = 4096;
inline constexpr uint32_t memory_bytes = 2048;
// Each form has results of its own.
inline constexpr uint32_t results = in + memory_bytes, result_bytes = 3584;
inline constexpr uint32_t new_d = 0, new_e = 512, p = 1024, q = 1056, out = 1536;
}  // namespace place

template <class T>
__aicore__ inline __ubuf__ T* at(uint32_t byte) {
  return reinterpret_cast<__ubuf__ T*>(uint64_t{byte});
}

template <class T, const Reg::RegTrait& trait = Reg::RegTraitNumOne>
__aicore__ inline Reg::RegTensor<T, trait> loaded(uint32_t byte) {
  Reg::RegTensor<T, trait> result;
  Reg::LoadAlign(result, at<T>(byte));
  return result;
}

__aicore__ inline Reg::MaskReg loaded_mask(uint32_t byte) {
  Reg::MaskReg result;
  Reg::LoadAlign(result, at<uint32_t>(byte));
  return result;
}

template <class R>
__aicore__ inline void put(uint32_t byte, const R& source) {
  Reg::StoreAlign(at<typename R::ActualT>(byte), source, Reg::CreateMask<uint8_t>());
}

// These differ for the first 251 lanes.
constexpr uint32_t index_of(size_t lane) { return (37 * lane + 11) % 251; }

template <class Index, const Reg::RegTrait& trait = Reg::RegTraitNumOne>
__aicore__ inline Reg::RegTensor<Index, trait> indices() {
  return loaded<Index, trait>(place::indices + 512 * (sizeof(Index) / 4));
}

inline Image register_image(size_t forms, uint32_t seed) {
  std::mt19937 random(seed);
  Image image = random_image(place::results + forms * place::result_bytes, random);
  for (size_t i = 0; i < 128; ++i) image.set<uint16_t>(place::indices + 2 * i, index_of(i));
  for (size_t i = 0; i < 64; ++i) {
    image.set<uint32_t>(place::indices + 512 + 4 * i, index_of(i));
    image.set<uint64_t>(place::indices + 1024 + 8 * i, index_of(i));
  }
  return image;
}

// What a FORM works on. It may change d and e, the masks p and q, which start as m and k, and the memory at `out`.
template <class T, const Reg::RegTrait& trait>
struct Registers {
  Reg::RegTensor<T, trait> a, b, d, e;
  Reg::MaskReg m, k, p, q;
  __ubuf__ T *in, *out;
};

// What a MODEL sees: the same, lane by lane, as it was before.
template <class T>
struct Given {
  std::vector<T> a, b, d, e;
  std::vector<bool> m, k;
  std::vector<T> in, out;
};

#define FORM(...)                                                        \
  [](auto& operands) {                                                   \
    [[maybe_unused]] auto& [a, b, d, e, m, k, p, q, in, out] = operands; \
    __VA_ARGS__;                                                         \
  }
#define MODEL(...)                                                    \
  [](const auto& given, [[maybe_unused]] size_t i) {                  \
    [[maybe_unused]] const auto& [a, b, d, e, m, k, in, out] = given; \
    return __VA_ARGS__;                                               \
  }

template <class T, const Reg::RegTrait& trait, class Form>
__aicore__ inline void run_form(Form form, uint32_t results) {
  __VEC_SCOPE__ {
    const Reg::MaskReg m = loaded_mask(place::m), k = loaded_mask(place::k);
    Registers<T, trait> operands{loaded<T, trait>(place::a),
                                 loaded<T, trait>(place::b),
                                 loaded<T, trait>(place::d),
                                 loaded<T, trait>(place::e),
                                 m,
                                 k,
                                 m,
                                 k,
                                 at<T>(place::in),
                                 at<T>(results + place::out)};
    form(operands);
    put(results + place::new_d, operands.d);
    put(results + place::new_e, operands.e);
    Reg::StoreAlign(at<uint32_t>(results + place::p), operands.p);
    Reg::StoreAlign(at<uint32_t>(results + place::q), operands.q);
  }
}

template <class T>
std::vector<T> elements(const Image& image, size_t byte, size_t count) {
  std::vector<T> result(count);
  for (size_t i = 0; i < count; ++i) result[i] = image.get<T>(byte + i * sizeof(T));
  return result;
}

inline std::vector<bool> mask_lanes(const Image& image, size_t byte, size_t lanes) {
  std::vector<bool> result(lanes);
  for (size_t i = 0, bit = 0; i < lanes; ++i, bit += 256 / lanes)
    result[i] = (image[byte + bit / 8] >> bit % 8 & 1) != 0;
  return result;
}

// The result that a model describes. The lanes of a pair are numbered on from the first into the second.
enum Target : uint8_t { in_d, in_d_and_e, in_p, in_p_and_q, in_out };

template <class T>
testing::AssertionResult judge(Target target, size_t lanes, const Image& image, const Result& result,
                               const std::function<T(const Given<T>&, size_t)>& model) {
  if (!result.clean()) return result.clean();
  constexpr size_t count = place::memory_bytes / sizeof(T);
  for (size_t form = 0, base = place::results; base < image.size(); ++form, base += place::result_bytes) {
    const Given<T> given{elements<T>(image, place::a, lanes),  elements<T>(image, place::b, lanes),
                         elements<T>(image, place::d, lanes),  elements<T>(image, place::e, lanes),
                         mask_lanes(image, place::m, lanes),   mask_lanes(image, place::k, lanes),
                         elements<T>(image, place::in, count), elements<T>(image, base + place::out, count)};
    const std::array masks{mask_lanes(result.ub, base + place::p, lanes),
                           mask_lanes(result.ub, base + place::q, lanes)};
    for (size_t i = 0; i < (target == in_out ? count : target == in_d || target == in_p ? lanes : 2 * lanes); ++i) {
      const size_t byte =
          target == in_out ? place::out + i * sizeof(T) : i / lanes * place::new_e + i % lanes * sizeof(T);
      const T got =
          target == in_p || target == in_p_and_q ? masks[i / lanes][i % lanes] : result.ub.get<T>(base + byte);
      if (const T want = model(given, i); got != want)
        return testing::AssertionFailure() << "form " << form << ", lane " << i << ": " << +got << ", not " << +want;
    }
  }
  return testing::AssertionSuccess();
}

// Holds if each form leaves in the target what the model says. `T` is an integer type.
template <class T, const Reg::RegTrait& trait = Reg::RegTraitNumOne, class Model, class... Forms>
testing::AssertionResult gives(Target target, Model model, Forms... forms) {
  const Image image = register_image(sizeof...(forms), sizeof(T));
  const Result result = run(image, {}, [=](GM_ADDR) {
    uint32_t results = place::results;
    (..., (run_form<T, trait>(forms, results), results += place::result_bytes));
  });
  return judge<T>(target, trait.REG_NUM * 256 / sizeof(T), image, result, model);
}

}  // namespace test
