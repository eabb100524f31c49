// Stand-in for SYCLomatic's counterparts of Thrust's containers.
#ifndef _SYCL_MODEL_DPCT_DPL_UTILS_HPP
#define _SYCL_MODEL_DPCT_DPL_UTILS_HPP

#include <dpct/group_utils.hpp>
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

template <class T> using device_iterator = device_pointer<T>;
template <class T> device_pointer<T> malloc_device(std::size_t count) {}
template <class T> void free_device(device_pointer<T>) {}
template <class T> struct constant_iterator : oneapi::dpl::iterator_base<constant_iterator<T>, T, T> {
  constant_iterator(T = {}) {}
};
template <class T> constant_iterator<T> make_constant_iterator(T) {}
template <class Key, class Value> struct key_value_pair {
  Key key;
  Value value;
  key_value_pair() = default;
  key_value_pair(const Key &key, const Value &value) : key(key), value(value) {}
};
template <class Iterator> struct io_iterator_pair {
  io_iterator_pair(Iterator = {}, Iterator = {}) {}
  Iterator first() const {}
  Iterator second() const {}
  void swap() {}
};

template <class Policy, class I, class... Rest> void stable_sort(Policy &&policy, I first, I last, Rest... rest) {
  oneapi::dpl::sort_by_key(policy, first, last, rest...);
}
// These take no function of the user's.
#define _MODEL_ROUTINE(name) template <class Policy, class... Args> void name(Policy &&, Args &&...) {}
_MODEL_ROUTINE(sort_keys) _MODEL_ROUTINE(sort_pairs) _MODEL_ROUTINE(segmented_sort_keys)
_MODEL_ROUTINE(segmented_sort_pairs) _MODEL_ROUTINE(reduce_argmin) _MODEL_ROUTINE(reduce_argmax)
_MODEL_ROUTINE(segmented_reduce_argmin) _MODEL_ROUTINE(segmented_reduce_argmax) _MODEL_ROUTINE(histogram_even)
_MODEL_ROUTINE(histogram_range) _MODEL_ROUTINE(scatter)
#undef _MODEL_ROUTINE
template <class Policy, class Map, class In, class Out> Out gather(Policy &&, Map, Map, In, Out) {}

} // namespace dpct

#endif
