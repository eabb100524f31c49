// Stand-in for SYCLomatic's counterparts of Thrust's containers.
#ifndef _SYCL_MODEL_DPCT_DPL_UTILS_HPP
#define _SYCL_MODEL_DPCT_DPL_UTILS_HPP

#include <dpct/dpct.hpp>
#include <oneapi/dpl/algorithm>

namespace dpct {

template <class T> struct device_pointer : oneapi::dpl::iterator_base<device_pointer<T>, T, T &> {
  device_pointer(T * = nullptr) {}
  T *get() const {}
  operator T *() const {}
};
template <class T> device_pointer<T> get_device_pointer(T *) {}
template <class T> T *get_raw_pointer(const device_pointer<T> &) {}
template <class T> T *get_raw_pointer(T *) {}
template <class T> oneapi::dpl::counting_iterator<T> make_counting_iterator(T) {}

// Its memory is shared USM, which an allocator of its own keeps from being taken for the heap.
template <class T> struct device_allocator : std::allocator<T> {
  template <class U> struct rebind { using other = device_allocator<U>; };
};
template <class T> struct device_vector : std::vector<T, device_allocator<T>> {
  using std::vector<T, device_allocator<T>>::vector;
  device_vector(const std::vector<T> & = {}) {}
};

template <class Policy, class I, class... Rest> void iota(Policy &&, I, I, Rest...) {}
template <class Policy, class I, class... Rest> void sort(Policy &&policy, I first, I last, Rest... rest) {
  oneapi::dpl::sort_by_key(policy, first, last, rest...);
}
template <class Policy, class I, class J, class... Rest>
std::pair<I, J> unique(Policy &&policy, I first, I last, J, Rest... rest) {
  oneapi::dpl::unique(policy, first, last, rest...);
}

} // namespace dpct

#endif
