// What dpct and syclcompat each declare under their own name. It is included inside both namespaces, after
// memory_region and device_ext. Wrappers of collectives call them, as the real ones do.

device_ext &get_current_device(), &get_device(unsigned), &cpu_device();

template <class T, memory_region Region, std::size_t Dimensions> class accessor {
public:
  template <class... Args> accessor(const Args &...) {}
  std::conditional_t<Dimensions == 2, T *, accessor<T, Region, Dimensions - 1>> operator[](std::size_t) const {}
  T *get_ptr() const {}
};

template <class T, memory_region Region, std::size_t Dimensions> class device_memory {
public:
  template <class... Args> device_memory(const Args &...) {}
  device_memory(const sycl::range<Dimensions ? Dimensions : 1> &, std::initializer_list<T>) {}
  device_memory(const sycl::range<2> &, std::initializer_list<std::initializer_list<T>>) {}
  void init(sycl::queue & = get_default_queue()) {}
  T *get_ptr(sycl::queue & = get_default_queue()) {}
  std::size_t get_size() {}
  T &operator[](std::size_t) {}
  accessor<T, Region, Dimensions> get_access(sycl::handler &) {}
};

template <class T> using exactly = typename std::enable_if<true, T>::type;
template <class T> using step_of = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

// The element type may come before the address space, or be left to deduction.
#define _MODEL_ORDER sycl::memory_order = sycl::memory_order::relaxed
#define _MODEL_ATOMIC(name, ...)                                                                                       \
  template <auto..., class T> T atomic_##name(T *address, __VA_ARGS__, _MODEL_ORDER) {                                 \
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(*address).load();              \
  }                                                                                                                    \
  template <class T, auto...> T atomic_##name(exactly<T> *address, __VA_ARGS__, _MODEL_ORDER) {                        \
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(*address).load();              \
  }
_MODEL_ATOMIC(fetch_add, step_of<T>) _MODEL_ATOMIC(fetch_sub, step_of<T>) _MODEL_ATOMIC(exchange, exactly<T>)
_MODEL_ATOMIC(fetch_and, exactly<T>) _MODEL_ATOMIC(fetch_or, exactly<T>) _MODEL_ATOMIC(fetch_xor, exactly<T>)
_MODEL_ATOMIC(fetch_min, exactly<T>) _MODEL_ATOMIC(fetch_max, exactly<T>)
_MODEL_ATOMIC(fetch_compare_inc, exactly<T>) _MODEL_ATOMIC(fetch_compare_dec, exactly<T>)
_MODEL_ATOMIC(compare_exchange_strong, exactly<T> expected, exactly<T> desired, _MODEL_ORDER)
template <auto..., class T, sycl::access::address_space Space, sycl::access::decorated Decorated>
T atomic_compare_exchange_strong(sycl::multi_ptr<T, Space, Decorated> address, exactly<T> expected, exactly<T> desired,
                                 _MODEL_ORDER, _MODEL_ORDER) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(*address).load();
}
#undef _MODEL_ATOMIC
#undef _MODEL_ORDER

template <class T, sycl::memory_scope = sycl::memory_scope::system, sycl::memory_order = sycl::memory_order::seq_cst,
          sycl::access::address_space = sycl::access::address_space::generic_space>
class atomic {
  T value;

public:
  atomic() = default;
  constexpr atomic(T value) : value(value) {}
  template <class... Ordering> void store(T, Ordering...) {}
  template <class... Ordering> T load(Ordering...) const {}
  template <class... Ordering> T exchange(T, Ordering...) {}
  template <class... Ordering> T fetch_add(step_of<T>, Ordering...) {}
  template <class... Ordering> T fetch_sub(step_of<T>, Ordering...) {}
  template <class... Ordering> bool compare_exchange_weak(T &, T, Ordering...) {}
  template <class... Ordering> bool compare_exchange_strong(T &, T, Ordering...) {}
};

#define _MODEL_SHUFFLE(name, Operand, collective)                                                                      \
  template <class T> T name(sycl::sub_group group, T value, Operand operand, int logical_size = 32) {                  \
    return sycl::collective(group, value, operand);                                                                    \
  }                                                                                                                    \
  namespace experimental {                                                                                             \
  template <class T> T name(unsigned members, sycl::sub_group, T value, Operand, int logical_size = 32) {              \
    return value;                                                                                                      \
  }                                                                                                                    \
  }
_MODEL_SHUFFLE(select_from_sub_group, int, select_from_group)
_MODEL_SHUFFLE(shift_sub_group_left, unsigned, shift_group_left)
_MODEL_SHUFFLE(shift_sub_group_right, unsigned, shift_group_right)
_MODEL_SHUFFLE(permute_sub_group_by_xor, unsigned, permute_group_by_xor)
#undef _MODEL_SHUFFLE

template <class T> unsigned match_any_over_sub_group(sycl::sub_group group, unsigned members, T value) {
  return sycl::select_from_group(group, value, 0) == value;
}
template <class T> unsigned match_all_over_sub_group(sycl::sub_group group, unsigned members, T value, int *) {
  return sycl::select_from_group(group, value, 0) == value;
}

namespace experimental {
using namespace migration_model::experimental;
template <int Dimensions = 3> struct logical_group {
  logical_group(sycl::nd_item<Dimensions>, sycl::group<Dimensions>, std::uint32_t size);
  logical_group(sycl::nd_item<Dimensions>);
  std::uint32_t get_local_linear_id() const, get_group_linear_id() const;
  std::uint32_t get_local_linear_range() const, get_group_linear_range() const;
};
template <int Dimensions, class Counter> void nd_range_barrier(const sycl::nd_item<Dimensions> &item, Counter &) {
  sycl::group_barrier(item.get_group());
}

enum class group_type { work_group, sub_group, logical_group, root_group };
template <int Dimensions = 3> struct group_base {
  group_base(sycl::nd_item<Dimensions>);
  std::size_t get_local_linear_range(), get_local_linear_id();
  void barrier();
};
template <class Group, int Dimensions = 3> struct group : group_base<Dimensions> {
  group(Group, sycl::nd_item<Dimensions>);
};
} // namespace experimental
