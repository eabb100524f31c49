// multi_ptr and its aliases. Address spaces stay template arguments: no pointer is really decorated.
#ifndef _SYCL_MODEL_POINTER_HPP
#define _SYCL_MODEL_POINTER_HPP

namespace sycl::inline _V1 {

template <class T> struct remove_decoration { using type = T; };
template <class T> using remove_decoration_t = T;

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  T *address;

public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;
  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using pointer_t = T *;
  using const_pointer_t = const T *;
  using reference = std::add_lvalue_reference_t<T>;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  multi_ptr() {}
  multi_ptr(T *) {}
  multi_ptr(std::nullptr_t) {}
  template <class U, access::address_space OtherSpace, access::decorated Other,
            std::enable_if_t<__is_convertible(U *, T *) &&
                                 (OtherSpace == Space || Space == access::address_space::generic_space), int> = 0>
  multi_ptr(const multi_ptr<U, OtherSpace, Other> &) {}
  template <class U, int D, access_mode M, target Target, access::placeholder P, class L>
  multi_ptr(const accessor<U, D, M, Target, P, L> &) {}
  template <class U, int D> multi_ptr(const local_accessor<U, D> &) {}

  // Indexing, comparison and pointer difference go through this conversion.
  operator T *() const {}
  template <class U, access::address_space OtherSpace, access::decorated Other,
            std::enable_if_t<!__is_convertible(T *, U *) || Space == access::address_space::generic_space, int> = 0>
  explicit operator multi_ptr<U, OtherSpace, Other>() const {}
  reference operator*() const {}
  T *operator->() const {}
  T *get() const {}
  T *get_raw() const {}
  T *get_decorated() const {}
  void prefetch(std::size_t) const {}

  multi_ptr &operator++() {}
  multi_ptr &operator--() {}
  multi_ptr operator++(int) {}
  multi_ptr operator--(int) {}
  multi_ptr &operator+=(std::ptrdiff_t) {}
  multi_ptr &operator-=(std::ptrdiff_t) {}
  template <class N, std::enable_if_t<__is_convertible(N, std::ptrdiff_t), int> = 0>
  multi_ptr operator+(const N &) const {}
  template <class N, std::enable_if_t<__is_convertible(N, std::ptrdiff_t), int> = 0>
  multi_ptr operator-(const N &) const {}
};
template <class T, int D, access_mode M, target Target, access::placeholder P, class L>
multi_ptr(accessor<T, D, M, Target, P, L>)
    -> multi_ptr<std::conditional_t<M == access_mode::read, const T, T>,
                 Target == target::local ? access::address_space::local_space : access::address_space::global_space,
                 access::decorated::no>;
template <class T, int D>
multi_ptr(local_accessor<T, D>) -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

#define _MODEL_POINTER(name, space)                                                                                    \
  template <class T, access::decorated Decorated = access::decorated::legacy>                                          \
  using name##_ptr = multi_ptr<T, access::address_space::space, Decorated>;                                            \
  template <class T> using raw_##name##_ptr = name##_ptr<T, access::decorated::no>;                                    \
  template <class T> using decorated_##name##_ptr = name##_ptr<T, access::decorated::yes>;
_MODEL_POINTER(global, global_space)
_MODEL_POINTER(local, local_space)
_MODEL_POINTER(private, private_space)
_MODEL_POINTER(constant, constant_space)
_MODEL_POINTER(generic, generic_space)
namespace ext::intel {
_MODEL_POINTER(device, ext_intel_global_device_space)
_MODEL_POINTER(host, ext_intel_global_host_space)
} // namespace ext::intel
#undef _MODEL_POINTER
using ext::intel::device_ptr, ext::intel::host_ptr;

template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *) {}
template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(detail::identity_t<T> *) {}

namespace ext::oneapi::experimental {
template <access::address_space Space, class T> multi_ptr<T, Space, access::decorated::no> static_address_cast(T *) {}
template <access::address_space Space, class T> multi_ptr<T, Space, access::decorated::no> dynamic_address_cast(T *) {}
inline constexpr auto global_space = access::address_space::global_space;
inline constexpr auto local_space = access::address_space::local_space;
inline constexpr auto private_space = access::address_space::private_space;
inline constexpr auto generic_space = access::address_space::generic_space;
} // namespace ext::oneapi::experimental

namespace khr {
#define _MODEL_CAST(name)                                                                                              \
  template <access::address_space Space, class T> multi_ptr<T, Space, access::decorated::no> name(T *) {}              \
  template <access::address_space Space, class T, access::decorated Decorated>                                         \
  multi_ptr<T, Space, Decorated> name(multi_ptr<T, access::address_space::generic_space, Decorated>) {}
_MODEL_CAST(static_addrspace_cast) _MODEL_CAST(dynamic_addrspace_cast)
#undef _MODEL_CAST
} // namespace khr

} // namespace sycl

#endif
