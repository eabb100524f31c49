// The counterparts of CUB's block primitives. It is included inside dpct::group and syclcompat::group.

#define _MODEL_STORAGE(name)                                                                                           \
  name(std::uint8_t *local_memory) {}                                                                                  \
  static std::size_t get_local_memory_size(std::size_t work_items) {}
#define _MODEL_STEP(name) template <class Item, class... Args> void name(const Item &, Args &&...) {}

template <class T, std::size_t PerItem> struct exchange {
  _MODEL_STORAGE(exchange)
  _MODEL_STEP(blocked_to_striped) _MODEL_STEP(striped_to_blocked) _MODEL_STEP(scatter_to_blocked)
  _MODEL_STEP(scatter_to_striped) _MODEL_STEP(blocked_to_sub_group_striped) _MODEL_STEP(sub_group_striped_to_blocked)
};

template <class T, int PerItem, int RadixBits = 4> struct group_radix_sort {
  _MODEL_STORAGE(group_radix_sort)
  _MODEL_STEP(sort) _MODEL_STEP(sort_descending) _MODEL_STEP(sort_blocked_to_striped)
  _MODEL_STEP(sort_descending_blocked_to_striped)
};

template <class T, int X, int Y = 1, int Z = 1> struct group_shuffle {
  _MODEL_STORAGE(group_shuffle)
  _MODEL_STEP(select) _MODEL_STEP(select2) _MODEL_STEP(shuffle_left) _MODEL_STEP(shuffle_right)
};

enum load_algorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED };
enum store_algorithm { BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED };
enum class group_load_algorithm { blocked, striped, transpose, sub_group_transpose };
enum class group_store_algorithm { blocked, striped, transpose, sub_group_transpose };

template <class T, std::size_t PerItem, group_load_algorithm = group_load_algorithm::blocked> struct group_load {
  _MODEL_STORAGE(group_load)
  _MODEL_STEP(load)
};
template <class T, std::size_t PerItem, group_store_algorithm = group_store_algorithm::blocked> struct group_store {
  _MODEL_STORAGE(group_store)
  _MODEL_STEP(store)
};

#define _MODEL_TRANSFER(name)                                                                                          \
  template <class T, std::size_t PerItem, class Iterator, class Item, class... Limits>                                 \
  void name(const Item &, Iterator, T (&)[PerItem], Limits...) {}
_MODEL_TRANSFER(load_direct_blocked) _MODEL_TRANSFER(load_direct_striped) _MODEL_TRANSFER(load_direct_sub_group_striped)
_MODEL_TRANSFER(store_direct_blocked) _MODEL_TRANSFER(store_direct_striped)
_MODEL_TRANSFER(store_direct_sub_group_striped)
#undef _MODEL_TRANSFER
#undef _MODEL_STEP
#undef _MODEL_STORAGE
