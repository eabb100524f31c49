#include "each.hpp"

void scale(sycl::queue &q, float *p) {
  each<32>(q, [=] { p[0] *= 2; });
  q.single_task([=] { p[1] = p[1] * 0.1; });
  q.parallel_for(sycl::nd_range<1>(2048, 2048), [=](sycl::nd_item<1>) { p[2] = 0; });
}
