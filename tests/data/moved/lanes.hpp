#pragma once
#include <sycl/sycl.hpp>

using real = double;

inline float row_sum(sycl::sub_group lanes, const float *row, int length) {
  float sum = 0;
  for (int column = lanes.get_local_linear_id(); column < length; column += 32)
    sum += row[column];
  return sycl::reduce_over_group(lanes, sum, sycl::plus<>());
}

inline real damp(real x) { return x * x / 3; }
