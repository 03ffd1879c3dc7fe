// Plain OpenMP loops, and a softmax, a layer normalisation and a GELU on Highway's vectors.
#include "native.h"

#include <hwy/highway.h>
// Highway's own header must come first.
#include <hwy/contrib/math/math-inl.h>

namespace native {

void axpy(float a, const float* x, float* y, size_t length) {
#pragma omp parallel for
  for (size_t i = 0; i < length; ++i) y[i] = a * x[i] + y[i];
}

void scale(const float* x, float* y, size_t length) {
#pragma omp parallel for
  for (size_t i = 0; i < length; ++i) y[i] = 2 * x[i] + 1;
}

void gelu(const float* x, float* y, size_t length) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<float> tag;
#pragma omp parallel for
  for (size_t i = 0; i < length; i += hn::Lanes(tag)) {
    const auto value = hn::LoadU(tag, x + i);
    const auto inner = hn::MulAdd(hn::Mul(hn::Mul(value, value), value), hn::Set(tag, 0.044715F), value);
    const auto power = hn::Exp(tag, hn::Mul(inner, hn::Set(tag, -1.5957691F)));
    hn::StoreU(hn::Div(value, hn::Add(power, hn::Set(tag, 1.0F))), tag, y + i);
  }
}

void softmax(const float* x, float* y, size_t rows, size_t columns) {
  namespace hn = hwy::HWY_NAMESPACE;
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row) {
    const hn::ScalableTag<float> tag;
    const size_t step = hn::Lanes(tag);
    const float* in = x + row * columns;
    float* out = y + row * columns;

    auto largest = hn::LoadU(tag, in);
    for (size_t i = 0; i < columns; i += step) largest = hn::Max(largest, hn::LoadU(tag, in + i));
    largest = hn::MaxOfLanes(tag, largest);
    auto sum = hn::Zero(tag);
    for (size_t i = 0; i < columns; i += step) {
      const auto power = hn::Exp(tag, hn::Sub(hn::LoadU(tag, in + i), largest));
      sum = hn::Add(sum, power);
      hn::StoreU(power, tag, out + i);
    }
    const auto scale = hn::Div(hn::Set(tag, 1.0F), hn::SumOfLanes(tag, sum));
    for (size_t i = 0; i < columns; i += step) hn::StoreU(hn::Mul(hn::LoadU(tag, out + i), scale), tag, out + i);
  }
}

void layer_norm(const float* x, float* y, const float* gamma, const float* beta, size_t rows, size_t columns,
                float epsilon) {
  namespace hn = hwy::HWY_NAMESPACE;
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row) {
    const hn::ScalableTag<float> tag;
    const size_t step = hn::Lanes(tag);
    const auto share = hn::Set(tag, 1 / static_cast<float>(columns));
    const float* in = x + row * columns;
    float* out = y + row * columns;

    auto sum = hn::Zero(tag);
    for (size_t i = 0; i < columns; i += step) sum = hn::Add(sum, hn::LoadU(tag, in + i));
    const auto mean = hn::Mul(hn::SumOfLanes(tag, sum), share);
    auto squares = hn::Zero(tag);
    for (size_t i = 0; i < columns; i += step) {
      const auto centred = hn::Sub(hn::LoadU(tag, in + i), mean);
      squares = hn::MulAdd(centred, centred, squares);
    }
    const auto deviation = hn::Sqrt(hn::MulAdd(hn::SumOfLanes(tag, squares), share, hn::Set(tag, epsilon)));
    const auto scale = hn::Div(hn::Set(tag, 1.0F), deviation);
    for (size_t i = 0; i < columns; i += step) {
      const auto plain = hn::Mul(hn::Sub(hn::LoadU(tag, in + i), mean), scale);
      hn::StoreU(hn::MulAdd(plain, hn::LoadU(tag, gamma + i), hn::LoadU(tag, beta + i)), tag, out + i);
    }
  }
}

void moving_average(const float* x, float* y, size_t rows, size_t columns, float weight) {
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row) {
    float average = 0;
    for (size_t i = row * columns; i < (row + 1) * columns; ++i) {
      average = (1 - weight) * average + weight * x[i];
      y[i] = average;
    }
  }
}

void gather(const float* table, const unsigned* indices, float* out, size_t length) {
#pragma omp parallel for
  for (size_t i = 0; i < length; ++i) out[i] = table[indices[i]];
}

void histogram(const int* x, int* counts, size_t rows, size_t columns) {
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row) {
    int* bins = counts + row * 256;
    for (size_t i = 0; i < 256; ++i) bins[i] = 0;
    for (size_t i = row * columns; i < (row + 1) * columns; ++i) ++bins[x[i] & 255];
  }
}

}  // namespace native
