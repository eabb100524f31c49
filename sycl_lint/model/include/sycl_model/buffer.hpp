// Buffers and their accessors, and local memory.
#ifndef _SYCL_MODEL_BUFFER_HPP
#define _SYCL_MODEL_BUFFER_HPP

namespace sycl::inline _V1 {

template <access_mode Mode> struct mode_tag_t {};
template <access_mode Mode, target Target> struct mode_target_tag_t {};
inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};

template <class T, int Dimensions = 1,
          access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write>
class host_accessor;

namespace detail {
/// A trailing argument of an accessor's constructor: a tag or properties.
struct access_option {
  access_option();
  access_option(const property_list &);
  template <class... Properties, if_properties<Properties...> = 0> access_option(Properties...);
  template <access_mode Mode> access_option(mode_tag_t<Mode>);
  template <access_mode Mode, target Target> access_option(mode_target_tag_t<Mode, Target>);
};

/// The mode and target that the tag among a constructor's arguments asks for.
template <class... Args> struct tagged {
  static constexpr access_mode mode = access_mode::read_write;
  static constexpr target where = target::device;
};
template <class First, class... Rest> struct tagged<First, Rest...> : tagged<Rest...> {};
template <access_mode Mode, class... Rest> struct tagged<mode_tag_t<Mode>, Rest...> : tagged<> {
  static constexpr access_mode mode = Mode;
};
template <access_mode Mode, target Target, class... Rest> struct tagged<mode_target_tag_t<Mode, Target>, Rest...> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};
template <class T, class... Args>
inline constexpr access_mode tagged_mode = std::is_const_v<T> ? access_mode::read : tagged<Args...>::mode;

namespace base {
/// What is left of an accessor after one subscript.
template <class Reference, int Remaining> struct subscript {
  std::conditional_t<Remaining == 1, Reference, subscript<Reference, Remaining - 1>> operator[](std::size_t) const {}
};

/// What all accessors share. `Element` is const for a read-only one.
template <class Element, int Dimensions, class Reference = Element &> class accessor_base : public has_properties {
  void *state[4];

protected:
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

public:
  using value_type = Element;
  using reference = Element &;
  using const_reference = const Element &;
  using iterator = Element *;
  using const_iterator = const Element *;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  Reference operator[](id<rank>) const {}
  template <bool WithOffset> Reference operator[](const item<rank, WithOffset> &) const {}
  std::conditional_t<rank == 1, Reference, subscript<Reference, rank - 1>> operator[](std::size_t) const {}
  operator only_if<Dimensions == 0, Reference>() const {}

  std::size_t size() const noexcept {}
  std::size_t byte_size() const noexcept {}
  std::size_t max_size() const noexcept {}
  std::size_t get_size() const {}
  std::size_t get_count() const {}
  bool empty() const noexcept {}
  bool is_placeholder() const {}
  range<rank> get_range() const {}
  id<rank> get_offset() const {}
  iterator begin() const noexcept {}
  iterator end() const noexcept {}
  const_iterator cbegin() const noexcept {}
  const_iterator cend() const noexcept {}
  reverse_iterator rbegin() const noexcept {}
  reverse_iterator rend() const noexcept {}
  const_reverse_iterator crbegin() const noexcept {}
  const_reverse_iterator crend() const noexcept {}
  bool operator==(const accessor_base &) const {}
  bool operator!=(const accessor_base &) const {}
  void swap(accessor_base &) {}
  template <class Other> bool ext_oneapi_owner_before(const Other &) const noexcept {}
};
} // namespace base

template <class T, access_mode Mode> using accessed = std::conditional_t<Mode == access_mode::read, const T, T>;
constexpr access::address_space space_of(target where) {
  return where == target::local             ? access::address_space::local_space
         : where == target::constant_buffer ? access::address_space::constant_space
                                            : access::address_space::global_space;
}
} // namespace detail

template <class T = char> class buffer_allocator : public std::allocator<T> {};

template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::shared_handle<buffer<T, Dimensions, Allocator>>, public detail::has_properties {
  using extent = range<Dimensions>;
  using offset = id<Dimensions>;
  template <class C> using if_container = decltype(std::declval<C &>().data() + std::declval<C &>().size());
  template <class I> using if_iterator = decltype(*++std::declval<I &>());

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = Allocator;

  buffer(const extent &, const property_list & = {}) {}
  buffer(const extent &, Allocator, const property_list & = {}) {}
  // Results are written back through a pointer that is not to const. The templates yield where T is const itself.
  buffer(T *, const extent &, const property_list & = {}) {}
  buffer(T *, const extent &, Allocator, const property_list & = {}) {}
  template <class = void> buffer(const T *, const extent &, const property_list & = {}) {}
  template <class = void> buffer(const T *, const extent &, Allocator, const property_list & = {}) {}
  template <class U> buffer(const std::shared_ptr<U> &, const extent &, const property_list & = {}) {}
  template <class U> buffer(const std::shared_ptr<U> &, const extent &, Allocator, const property_list & = {}) {}
  template <class I, class = if_iterator<I>> buffer(I, I, const property_list & = {}) {}
  template <class I, class = if_iterator<I>> buffer(I, I, Allocator, const property_list & = {}) {}
  template <class C, class = if_container<C>> buffer(C &, const property_list & = {}) {}
  template <class C, class = if_container<C>> buffer(C &, Allocator, const property_list & = {}) {}
  buffer(buffer &, const offset &, const extent &) {}

  extent get_range() const {}
  std::size_t size() const noexcept {}
  std::size_t byte_size() const noexcept {}
  std::size_t get_count() const {}
  std::size_t get_size() const {}
  Allocator get_allocator() const {}
  bool is_sub_buffer() const {}
  _MODEL_ADAPTIVECPP_BUFFER
  template <class Destination = std::nullptr_t> void set_final_data(Destination = nullptr) {}
  void set_write_back(bool = true) {}

  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &) {}
  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &, extent, offset = {}) {}
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() {}
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent, offset = {}) {}
  template <class... Args>
  accessor<T, Dimensions, detail::tagged_mode<T, Args...>, detail::tagged<Args...>::where>
  get_access(handler &, Args...) {}
  template <class... Args> accessor<T, Dimensions, detail::tagged_mode<T, Args...>> get_access(Args...) {}
  template <class... Args>
  host_accessor<T, Dimensions, detail::tagged_mode<T, detail::remove_cvref_t<Args>...>> get_host_access(Args &&...) {}

  template <class U, int D> buffer<U, D> reinterpret(range<D>) const {}
  template <class U, int D = Dimensions> buffer<U, D> reinterpret() const {}
};
template <class T, int D> buffer(const T *, const range<D> &, const property_list & = {}) -> buffer<T, D>;
template <class T, int D>
buffer(const std::shared_ptr<T> &, const range<D> &, const property_list & = {}) -> buffer<std::remove_extent_t<T>, D>;
template <class I, class = decltype(*std::declval<I>())>
buffer(I, I, const property_list & = {}) -> buffer<typename std::iterator_traits<I>::value_type, 1>;
template <class C, class = decltype(std::declval<C &>().data())>
buffer(C &, const property_list & = {}) -> buffer<typename C::value_type, 1>;

#define _MODEL_FROM_BUFFER(Self, ...)                                                                                  \
  template <class U, int D, class A>                                                                                   \
  Self(buffer<U, D, A> &, ##__VA_ARGS__, detail::access_option = {}, detail::access_option = {}) {}
#define _MODEL_ACCESSOR_MEMBERS(Self)                                                                                  \
  Self() {}                                                                                                            \
  _MODEL_FROM_BUFFER(Self)                                                                                             \
  _MODEL_FROM_BUFFER(Self, detail::identity_t<range<D>>)                                                               \
  _MODEL_FROM_BUFFER(Self, detail::identity_t<range<D>>, detail::identity_t<id<D>>)                                    \
  _MODEL_FROM_BUFFER(Self, handler &)                                                                                  \
  _MODEL_FROM_BUFFER(Self, handler &, detail::identity_t<range<D>>)                                                    \
  _MODEL_FROM_BUFFER(Self, handler &, detail::identity_t<range<D>>, detail::identity_t<id<D>>)                         \
  const Self &operator=(const detail::only_if<Dimensions == 0, T> &) const {}

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder, class Properties>
class accessor
    : public detail::accessor_base<detail::accessed<T, Mode>, Dimensions,
                                   std::conditional_t<Mode == access_mode::atomic, atomic<T, detail::space_of(Target)>,
                                                      detail::accessed<T, Mode> &>> {
public:
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<detail::accessed<T, Mode>, detail::space_of(Target), Decorated>;

  _MODEL_ACCESSOR_MEMBERS(accessor)
  template <class U, access_mode M, access::placeholder P,
            std::enable_if_t<__is_same(const U, const T) && (Mode == access_mode::read || M == Mode), int> = 0>
  accessor(const accessor<U, Dimensions, M, Target, P> &) {}
  // In DPC++ a host accessor is an accessor to target::host_buffer.
  template <class U, access_mode M,
            std::enable_if_t<__is_same(const U, const T) && Target == target::host_buffer, int> = 0>
  accessor(const host_accessor<U, Dimensions, M> &) {}

  // Local memory as SYCL 1.2.1 spells it, with target::local.
  accessor(range<Dimensions == 0 ? 1 : Dimensions> size, handler &, const property_list & = {}) {}
  accessor(handler &, const property_list & = {}) {}

  std::conditional_t<Target == target::host_buffer || Target == target::host_task, detail::accessed<T, Mode> *,
                     multi_ptr<T, detail::space_of(Target)>>
  get_pointer() const {}
  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const {}
};

template <class T, int Dimensions, access_mode Mode>
class host_accessor : public detail::accessor_base<detail::accessed<T, Mode>, Dimensions> {
public:
  template <access::decorated Decorated> using accessor_ptr = global_ptr<detail::accessed<T, Mode>, Decorated>;

  _MODEL_ACCESSOR_MEMBERS(host_accessor)
  template <class U, access_mode M, std::enable_if_t<__is_same(const U, const T) && Mode == access_mode::read, int> = 0>
  host_accessor(const host_accessor<U, Dimensions, M> &) {}
  detail::accessed<T, Mode> *get_pointer() const {}
  template <access::decorated Decorated> global_ptr<detail::accessed<T, Mode>, Decorated> get_multi_ptr() const {}
};

// Only the tag matters to deduction. The guides of fixed length are for a braced list of properties at the end.
template <class T, int D, class A, class... Args>
accessor(buffer<T, D, A> &, const Args &...)
    -> accessor<T, D, detail::tagged_mode<T, Args...>, detail::tagged<Args...>::where>;
template <class T, int D, class A, class X>
accessor(buffer<T, D, A> &, const X &, const property_list &) -> accessor<T, D, detail::tagged_mode<T, X>>;
template <class T, int D, class A, class X>
accessor(buffer<T, D, A> &, const handler &, const X &, const property_list &)
    -> accessor<T, D, detail::tagged_mode<T, X>, detail::tagged<X>::where>;
template <class T, int D, access_mode Mode>
accessor(const host_accessor<T, D, Mode> &) -> accessor<T, D, Mode, target::host_buffer>;
template <class T, int D, class A, class... Args>
host_accessor(buffer<T, D, A> &, const Args &...) -> host_accessor<T, D, detail::tagged_mode<T, Args...>>;
template <class T, int D, class A, class X>
host_accessor(buffer<T, D, A> &, const X &, const property_list &) -> host_accessor<T, D, detail::tagged_mode<T, X>>;

#undef _MODEL_ACCESSOR_MEMBERS
#undef _MODEL_FROM_BUFFER

template <class T, int Dimensions> class local_accessor : public detail::accessor_base<T, Dimensions> {
public:
  template <access::decorated Decorated> using accessor_ptr = local_ptr<T, Decorated>;

  local_accessor() {}
  local_accessor(handler &, const property_list & = {}) {}
  local_accessor(range<Dimensions == 0 ? 1 : Dimensions> size, handler &, const property_list & = {}) {}
  template <class U, std::enable_if_t<__is_same(const U, T), int> = 0>
  local_accessor(const local_accessor<U, Dimensions> &) {}
  const local_accessor &operator=(const detail::only_if<Dimensions == 0, T> &) const {}

  local_ptr<T> get_pointer() const {}
  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const {}
};

} // namespace sycl

template <class T, int D, class A> struct std::hash<sycl::buffer<T, D, A>> : sycl::detail::handle_hash {};

#endif
