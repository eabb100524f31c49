// oneAPI extensions around groups: masks, non-uniform groups, free-function queries, block loads and sorting.
#ifndef _SYCL_MODEL_ONEAPI_GROUP_HPP
#define _SYCL_MODEL_ONEAPI_GROUP_HPP

namespace sycl::inline _V1::ext::oneapi {

using sycl::sub_group;

struct sub_group_mask {
  static constexpr std::size_t max_bits = 64;
  struct reference {
    reference &operator=(bool), &flip();
    operator bool() const;
    bool operator~() const;
  };

  sub_group_mask();
  sub_group_mask(unsigned long long);
  template <class T, std::size_t N> sub_group_mask(const marray<T, N> &);

  bool operator[](id<1>) const, test(id<1>) const, all() const, any() const, none() const;
  reference operator[](id<1>);
  std::uint32_t count() const, size() const;
  id<1> find_low() const, find_high() const;
  template <class T> void insert_bits(const T &bits, id<1> position = 0);
  template <class T> void extract_bits(T &bits) const;
  template <class T> void extract_bits(T &bits, id<1> position) const;
  void set(), set(id<1>, bool = true), reset(), reset(id<1>), reset_low(), reset_high(), flip(), flip(id<1>);

  bool operator==(const sub_group_mask &) const, operator!=(const sub_group_mask &) const;
  sub_group_mask &operator&=(const sub_group_mask &), &operator|=(const sub_group_mask &);
  sub_group_mask &operator^=(const sub_group_mask &), &operator<<=(std::size_t), &operator>>=(std::size_t);
  sub_group_mask operator~() const, operator<<(std::size_t) const, operator>>(std::size_t) const;
  friend sub_group_mask operator&(const sub_group_mask &, const sub_group_mask &);
  friend sub_group_mask operator|(const sub_group_mask &, const sub_group_mask &);
  friend sub_group_mask operator^(const sub_group_mask &, const sub_group_mask &);

private:
  std::uint64_t state[2];
};
template <class Group> sub_group_mask group_ballot(Group, bool predicate = true);

// An implementation detail that oneDPL uses.
namespace detail {
struct Builder {
  template <class Mask> static Mask createSubGroupMask(std::uint64_t bits, std::size_t count);
};
} // namespace detail

namespace this_work_item {
template <int Dimensions> nd_item<Dimensions> get_nd_item();
template <int Dimensions> group<Dimensions> get_work_group();
sub_group get_sub_group();
} // namespace this_work_item

namespace experimental {

// The deprecated spellings of this_work_item.
template <int Dimensions> nd_item<Dimensions> this_nd_item();
template <int Dimensions> group<Dimensions> this_group();
template <int Dimensions> item<Dimensions> this_item();
template <int Dimensions> id<Dimensions> this_id();
sub_group this_sub_group();

template <int Dimensions> class root_group : public sycl::detail::group_tag {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;
  id<Dimensions> get_group_id() const, get_local_id() const;
  range<Dimensions> get_group_range() const, get_local_range() const, get_max_local_range() const;
  std::size_t get_group_linear_id() const, get_local_linear_id() const;
  std::size_t get_group_linear_range() const, get_local_linear_range() const;
  bool leader() const;
};
namespace this_work_item { template <int Dimensions> root_group<Dimensions> get_root_group(); }
namespace this_kernel { using this_work_item::get_root_group; }

/// The members of a group that holds part of a sub-group.
struct partial_group : sycl::detail::group_tag {
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;
  id<1> get_group_id() const, get_local_id() const;
  range<1> get_group_range() const, get_local_range() const;
  std::uint32_t get_group_linear_id() const, get_local_linear_id() const;
  std::uint32_t get_group_linear_range() const, get_local_linear_range() const;
  bool leader() const;
};
template <class Parent> class ballot_group : public partial_group {};
template <std::size_t Size, class Parent> class fixed_size_group : public partial_group {};
template <class Parent> class tangle_group : public partial_group {};
class opportunistic_group : public partial_group {};
template <class Group> ballot_group<Group> get_ballot_group(Group, bool predicate);
template <std::size_t Size, class Group> fixed_size_group<Size, Group> get_fixed_size_group(Group);
template <class Group> tangle_group<Group> get_tangle_group(Group);
namespace this_kernel { opportunistic_group get_opportunistic_group(); }

// The names that later DPC++ releases give to the same groups.
template <class Parent> class fragment : public partial_group {};
template <std::size_t Size, class Parent> class chunk : public partial_group {
public:
  operator fragment<Parent>() const;
};
template <class Parent> class tangle : public partial_group {};
template <class Group> fragment<Group> binary_partition(Group, bool predicate);
template <std::size_t Size, class Group> chunk<Size, Group> chunked_partition(Group);
template <class Group> tangle<Group> entangle(Group);
namespace this_work_item { fragment<sub_group> get_opportunistic_group(); }

template <class T> inline constexpr bool is_user_constructed_group_v = __is_base_of(partial_group, T);
template <class T> inline constexpr bool is_fixed_topology_group_v = is_group_v<T> && !is_user_constructed_group_v<T>;
template <class T> struct is_user_constructed_group : std::bool_constant<is_user_constructed_group_v<T>> {};
template <class T> struct is_fixed_topology_group : std::bool_constant<is_fixed_topology_group_v<T>> {};

template <class Group, class In, class Out, class Properties = empty_properties_t>
void group_load(Group, In, Out &&, Properties = {}) {}
template <class Group, class In, class Out, class Properties = empty_properties_t>
void group_store(Group, const In &, Out, Properties = {}) {}
template <class Pointer, class... Rest> void prefetch(Pointer *, Rest...) {}
template <class Group, class... Rest> void joint_prefetch(Group, Rest...) {}

template <class Group, std::size_t Extent> class group_with_scratchpad {
public:
  group_with_scratchpad(Group, span<std::byte, Extent>);
  Group get_group() const;
  span<std::byte, Extent> get_memory() const;
};

// Unlike the standard algorithms, these take any operation.
template <class Group, std::size_t N, class T, class Op>
T reduce_over_group(group_with_scratchpad<Group, N>, T value, Op op) { return op(value, value); }
template <class Group, std::size_t N, class V, class T, class Op>
T reduce_over_group(group_with_scratchpad<Group, N>, V value, T init, Op op) { return op(init, value); }
template <class Group, std::size_t N, class In, class Op>
auto joint_reduce(group_with_scratchpad<Group, N>, In first, In, Op op) { return op(*first, *first); }
template <class Group, std::size_t N, class In, class T, class Op>
T joint_reduce(group_with_scratchpad<Group, N>, In first, In, T init, Op op) { return op(init, *first); }

// Newer than DPC++ 2025.3.
enum class clock_scope { sub_group, work_group, device };
template <clock_scope Scope = clock_scope::sub_group> std::uint64_t clock();

enum class sorting_order { ascending, descending };

/// The members of every sorter.
struct sorter_base {
  template <class... Args> sorter_base(const Args &...) {}
  template <class T = void, class... Args> static constexpr std::size_t memory_required(const Args &...) { return 1; }
  template <class Group, class T> T operator()(Group, T) {}
  template <class Group, class Pointer> void operator()(Group, Pointer, Pointer) {}
};
#define _MODEL_SORTER(name) struct name : sorter_base { using sorter_base::sorter_base; };
namespace default_sorters {
template <class Compare = std::less<>> _MODEL_SORTER(joint_sorter)
template <class T, class Compare = std::less<>, std::size_t PerItem = 1> _MODEL_SORTER(group_sorter)
template <class Key, class Value, class Compare = std::less<>, std::size_t PerItem = 1>
_MODEL_SORTER(group_key_value_sorter)
} // namespace default_sorters
namespace radix_sorters {
template <class T, sorting_order = sorting_order::ascending, unsigned Bits = 4> _MODEL_SORTER(joint_sorter)
template <class T, sorting_order = sorting_order::ascending, std::size_t PerItem = 1, unsigned Bits = 4>
_MODEL_SORTER(group_sorter)
template <class Key, class Value, sorting_order = sorting_order::ascending, std::size_t PerItem = 1, unsigned Bits = 4>
_MODEL_SORTER(group_key_value_sorter)
} // namespace radix_sorters
#undef _MODEL_SORTER

template <class Group, class T> T sort_over_group(Group, T) {}
template <class Group, class T, class Order> T sort_over_group(Group, T value, Order order) {
  if constexpr (sycl::detail::callable<void, Order &, T &, T &> && !__is_base_of(sorter_base, Order))
    order(value, value);
}
template <class Group, class Pointer> void joint_sort(Group, Pointer, Pointer) {}
template <class Group, class Pointer, class Order> void joint_sort(Group, Pointer first, Pointer, Order order) {
  if constexpr (!__is_base_of(sorter_base, Order)) order(*first, *first);
}
template <class Group, class Key, class Value, class... Rest>
std::tuple<Key, Value> sort_key_value_over_group(Group, Key, Value, Rest...) {}

} // namespace experimental
} // namespace sycl::ext::oneapi

namespace sycl::inline _V1::khr {
using ext::oneapi::experimental::this_nd_item, ext::oneapi::experimental::this_group;
using ext::oneapi::experimental::this_sub_group;
} // namespace sycl::khr

#endif
