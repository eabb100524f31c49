// oneAPI extensions for local memory, device variables, annotated pointers and special allocations.
#ifndef _SYCL_MODEL_ONEAPI_MEMORY_HPP
#define _SYCL_MODEL_ONEAPI_MEMORY_HPP

namespace sycl::inline _V1::ext::oneapi {

template <class T, class Group, class... Args> local_ptr<T> group_local_memory(Group, Args &&...) {}
template <class T, class Group> local_ptr<T> group_local_memory_for_overwrite(Group) {}

template <class Object> struct weak_object {
  using object_type = Object;
  weak_object() = default;
  weak_object(const Object &) {}
  bool expired() const noexcept;
  Object lock() const {}
  std::optional<Object> try_lock() const noexcept {}
  void reset() noexcept, swap(weak_object &) noexcept;
  template <class Other> bool owner_before(const Other &) const noexcept {}
};
template <class Object = void> struct owner_less {
  template <class A, class B> bool operator()(const A &, const B &) const noexcept {}
};

namespace experimental {

template <class T> class work_group_static {
  T value;

public:
  work_group_static() = default;
  work_group_static(const work_group_static &) = delete;
  operator T &() const noexcept {}
  T *operator&() const noexcept {}
  const work_group_static &operator=(const T &) const noexcept {}
};

void *get_work_group_scratch_memory();

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate{};

template <class T, class Properties = empty_properties_t> class work_group_memory {
  void *state[2];

public:
  using value_type = std::remove_all_extents_t<T>;
  work_group_memory(const indeterminate_t &) {}
  work_group_memory(handler &) {}
  work_group_memory(std::size_t count, handler &) {}
  operator T &() const {}
  T *operator&() const {}
  const work_group_memory &operator=(const value_type &) const {}
  template <access::decorated Decorated = access::decorated::no>
  local_ptr<value_type, Decorated> get_multi_ptr() const {}
};

template <class T, class Properties = empty_properties_t> class device_global : public Properties {
public:
  using element_type = std::remove_extent_t<T>;
  using global_tag = void;

  constexpr device_global() {}
  template <class First, class... Rest> constexpr explicit device_global(First, Rest...) {}
  T &get() noexcept {}
  const T &get() const noexcept {}
  operator T &() noexcept {}
  operator const T &() const noexcept {}
  device_global &operator=(const T &) noexcept {}
  template <class U = T> decltype(std::declval<U &>()[0]) operator[](std::ptrdiff_t) noexcept {}
  template <class U = T> decltype(std::declval<const U &>()[0]) operator[](std::ptrdiff_t) const noexcept {}
  const T &operator->() const noexcept {}
  template <access::decorated Decorated> global_ptr<T, Decorated> get_multi_ptr() const noexcept {}
};

template <class T, class Properties = empty_properties_t> class annotated_ptr {
  T *address;

public:
  annotated_ptr() = default;
  template <class... Values> explicit annotated_ptr(T *, Values...) {}
  T *get() const noexcept {}
  operator T *() const noexcept {}
  annotated_ptr &operator++() {}
  annotated_ptr &operator--() {}
  template <class Key> static constexpr bool has_property() { return Properties::template has_property<Key>(); }
  template <class Key> static constexpr auto get_property() { return Properties::template get_property<Key>(); }
};
template <class T, class... Values> annotated_ptr(T *, Values...) -> annotated_ptr<T>;

#define _MODEL_ANNOTATED(name)                                                                                         \
  template <class T = void, class... Args> annotated_ptr<T> name##_annotated(const Args &...) {}
_MODEL_ANNOTATED(malloc) _MODEL_ANNOTATED(malloc_device) _MODEL_ANNOTATED(malloc_host) _MODEL_ANNOTATED(malloc_shared)
_MODEL_ANNOTATED(aligned_alloc) _MODEL_ANNOTATED(aligned_alloc_device) _MODEL_ANNOTATED(aligned_alloc_host)
_MODEL_ANNOTATED(aligned_alloc_shared)
#undef _MODEL_ANNOTATED
template <class T, class Properties, class Owner> void free(annotated_ptr<T, Properties> &, const Owner &) {}

template <class T, class Properties = empty_properties_t> class annotated_arg {
  T value;

public:
  annotated_arg() = default;
  template <class... Values> annotated_arg(const T &, Values...) {}
  operator T() const noexcept {}
};

template <class T, auto &Size, access::decorated Decorated>
private_ptr<T, Decorated> private_alloca(kernel_handler &) {}
template <class T, std::size_t Alignment, auto &Size, access::decorated Decorated>
private_ptr<T, Decorated> aligned_private_alloca(kernel_handler &) {}

struct initial_threshold {
  using key_t = initial_threshold;
  constexpr initial_threshold(std::size_t bytes = 0) : value(bytes) {}
  std::size_t value;
};
struct maximum_size {
  using key_t = maximum_size;
  constexpr maximum_size(std::size_t bytes = 0) : value(bytes) {}
  std::size_t value;
};
struct zero_init { using key_t = zero_init; };

class memory_pool : public sycl::detail::shared_handle<memory_pool> {
public:
  template <class... Args> memory_pool(const Args &...) {}
  std::size_t get_threshold() const, get_reserved_size_current() const, get_used_size_current() const;
  void increase_threshold_to(std::size_t);
  context get_context() const;
  device get_device() const;
  usm::alloc get_alloc_kind() const;
};
void *async_malloc(const queue &, usm::alloc, std::size_t), *async_malloc(handler &, usm::alloc, std::size_t);
void *async_malloc_from_pool(const queue &, std::size_t, const memory_pool &);
void *async_malloc_from_pool(handler &, std::size_t, const memory_pool &);
void async_free(const queue &, void *), async_free(handler &, void *);

enum class granularity_mode { minimum, recommended };
enum class address_access_mode { none, read, read_write };
std::size_t get_mem_granularity(const context &, granularity_mode = granularity_mode::recommended);
std::size_t get_mem_granularity(const device &, const context &, granularity_mode = granularity_mode::recommended);
std::uintptr_t reserve_virtual_mem(std::size_t, const context &);
std::uintptr_t reserve_virtual_mem(std::uintptr_t, std::size_t, const context &);
void free_virtual_mem(std::uintptr_t, std::size_t, const context &), unmap(const void *, std::size_t, const context &);
void set_access_mode(const void *, std::size_t, address_access_mode, const context &);
address_access_mode get_access_mode(const void *, std::size_t, const context &);

class physical_mem : public sycl::detail::shared_handle<physical_mem> {
public:
  physical_mem(const queue &, std::size_t);
  physical_mem(const device &, const context &, std::size_t);
  void *map(std::uintptr_t, std::size_t, address_access_mode, std::size_t offset = 0) const;
  context get_context() const;
  device get_device() const;
  std::size_t size() const noexcept;
};

} // namespace experimental
} // namespace sycl::ext::oneapi

namespace sycl::inline _V1::ext::intel {
template <class Name, class T, int Capacity = 0> struct pipe {
  using value_type = T;
  static T read() {}
  static T read(bool &success) {}
  static void write(const T &) {}
  static void write(const T &, bool &success) {}
};
} // namespace sycl::ext::intel

#endif
