// Each version-N.json is what a release wrote for this folder: never regenerate them.
#include "lanes.hpp"

void sums(sycl::queue &q, const float *rows, float *out, int length) {
  q.parallel_for(sycl::nd_range<1>(256, 256),
                 [=](sycl::nd_item<1> item) { out[0] = row_sum(item.get_sub_group(), rows, length); });
  q.parallel_for(sycl::nd_range<1>(256, 256),
                 [=](sycl::nd_item<1> item) { out[1] = row_sum(item.get_sub_group(), rows + length, length); });
}

void relax(sycl::queue &q, real *field, real rate) {
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) { field[i] = damp(field[i]); });
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1> i) { field[i] *= rate; });
}

void shift(sycl::queue &q, real *field) {
  q.single_task([=] {
    real first = field[0];
    field[1] += first;
  });
}

void vote(sycl::queue &q, unsigned *ballot) {
  q.parallel_for(sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) {
    auto lanes = item.get_sub_group();
    unsigned bit = 1ull << lanes.get_local_linear_id();
    ballot[0] = sycl::reduce_over_group(lanes, bit, sycl::bit_or<>());
  });
}

void pack(sycl::queue &q, int *slots) {
  // sycl-lint: targets[amd_gpu_*]
  q.parallel_for(sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) {
    auto lanes = item.get_sub_group();
    slots[lanes.get_group_linear_id() * 32 + lanes.get_local_linear_id()] = item.get_global_id(0);
  });
}
