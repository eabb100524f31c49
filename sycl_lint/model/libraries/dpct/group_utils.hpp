// Stand-in for SYCLomatic's counterparts of CUB's block primitives.
#ifndef _SYCL_MODEL_DPCT_GROUP_UTILS_HPP
#define _SYCL_MODEL_DPCT_GROUP_UTILS_HPP

#include <dpct/dpct.hpp>

namespace dpct::group {

#include <migration_model/block_primitives.inc>

template <class T, int PerItem, bool IsDescending = false> struct radix_sort : group_radix_sort<T, PerItem> {
  radix_sort(std::uint8_t *local_memory) : group_radix_sort<T, PerItem>(local_memory) {}
  template <class Item> void sort_blocked(const Item &, T (&)[PerItem], int first_bit = 0, int end_bit = 0) {}
};

#define _MODEL_MOVER(name, Algorithm, step)                                                                            \
  template <std::size_t PerItem, Algorithm, class T, class Iterator, class Item> struct name {                         \
    name(std::uint8_t *local_memory) {}                                                                                \
    static std::size_t get_local_memory_size(std::size_t work_items) {}                                                \
    void step(const Item &, Iterator, T (&)[PerItem]) {}                                                               \
  };
_MODEL_MOVER(workgroup_load, load_algorithm, load) _MODEL_MOVER(workgroup_store, store_algorithm, store)
#undef _MODEL_MOVER

#define _MODEL_TRANSFER(name)                                                                                          \
  template <std::size_t PerItem, class T, class Iterator, class Item>                                                  \
  void name(const Item &, Iterator, T (&)[PerItem]) {}
_MODEL_TRANSFER(load_blocked) _MODEL_TRANSFER(load_striped) _MODEL_TRANSFER(store_blocked)
_MODEL_TRANSFER(store_striped) _MODEL_TRANSFER(store_subgroup_striped)
_MODEL_TRANSFER(uninitialized_load_subgroup_striped)
#undef _MODEL_TRANSFER

#define _MODEL_SCAN(name)                                                                                              \
  template <class Item, class T, int PerItem, class... Rest>                                                           \
  void name(const Item &, T (&inputs)[PerItem], T (&outputs)[PerItem], Rest &&...) {}                                  \
  template <class Item, class T, class... Rest, std::enable_if_t<!std::is_pointer_v<T>, int> = 0>                      \
  T name(const Item &, T input, Rest &&...) {}
_MODEL_SCAN(exclusive_scan) _MODEL_SCAN(inclusive_scan)
#undef _MODEL_SCAN
template <class Item, class T, int PerItem, class Operation> T reduce(Item, T (&)[PerItem], Operation) {}
template <class Item, class T, class Operation>
T reduce_over_partial_group(const Item &, const T &, std::uint16_t count, Operation) {}

} // namespace dpct::group

#endif
