#include <sycl/sycl.hpp>
template <auto f> void by_function(sycl::queue &q, float *p) {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(32)]] { f(p); });
}
template <class F> void by_object(sycl::queue &q, float *p, F f) {
  q.parallel_for(sycl::nd_range<1>(2048, 2048), [=](sycl::nd_item<1>) { f(p); });
}
