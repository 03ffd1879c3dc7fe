// The native code that each kernel is timed beside. It is built for this very CPU, and uses every core.
#pragma once

#include <cstddef>

namespace native {

void axpy(float a, const float* x, float* y, size_t length);

void scale(const float* x, float* y, size_t length);  // y = 2 * x + 1
void gelu(const float* x, float* y, size_t length);
void softmax(const float* x, float* y, size_t rows, size_t columns);
void layer_norm(const float* x, float* y, const float* gamma, const float* beta, size_t rows, size_t columns,
                float epsilon);
void moving_average(const float* x, float* y, size_t rows, size_t columns, float weight);
void gather(const float* table, const unsigned* indices, float* out, size_t length);
void histogram(const int* x, int* counts, size_t rows, size_t columns);  // 256 bins for each row

}  // namespace native
