// baseline.json is what version 0.1.0 wrote for this folder: never regenerate it.
#pragma once
#include <sycl/sycl.hpp>

template <int N, class F> void each(sycl::queue &q, F f) {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(N)]] { f(); });
}
