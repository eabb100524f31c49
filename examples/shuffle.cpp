// A sum as it comes from CUDA. It builds and runs everywhere, and with 64 lanes it leaves out half of the values.
#include <sycl/sycl.hpp>

void sum(sycl::queue &queue, sycl::nd_range<1> range, const float *values, float *total) {
  queue.parallel_for(range, [=](sycl::nd_item<1> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    float x = values[item.get_global_id(0)];
    for (int step = 16; step > 0; step /= 2)
      x += sycl::shift_group_left(lanes, x, step);
    if (lanes.leader())
      sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*total) += x;
  });
}
