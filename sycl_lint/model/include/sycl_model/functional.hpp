// The function objects of reductions and group algorithms, and their identities.
#ifndef _SYCL_MODEL_FUNCTIONAL_HPP
#define _SYCL_MODEL_FUNCTIONAL_HPP

namespace sycl::inline _V1 {

template <class T = void> using plus = std::plus<T>;
template <class T = void> using multiplies = std::multiplies<T>;
template <class T = void> using bit_and = std::bit_and<T>;
template <class T = void> using bit_or = std::bit_or<T>;
template <class T = void> using bit_xor = std::bit_xor<T>;

#define _MODEL_OPERATION(name, ...)                                                                                    \
  template <class T = void> struct name {                                                                              \
    T operator()(const T &, const T &) const {}                                                                        \
  };                                                                                                                   \
  template <> struct name<void> {                                                                                      \
    using is_transparent = void;                                                                                       \
    template <class A, class B> __VA_ARGS__ operator()(const A &, const B &) const {}                                  \
  };
_MODEL_OPERATION(minimum, std::common_type_t<A, B>) _MODEL_OPERATION(maximum, std::common_type_t<A, B>)
_MODEL_OPERATION(logical_and, decltype(std::declval<A>() && std::declval<B>()))
_MODEL_OPERATION(logical_or, decltype(std::declval<A>() || std::declval<B>()))
#undef _MODEL_OPERATION

namespace detail {
template <class Operation, template <class> class Kind> inline constexpr bool is_operation = false;
template <class T, template <class> class Kind> inline constexpr bool is_operation<Kind<T>, Kind> = true;
template <class Operation, template <class> class... Kinds>
inline constexpr bool is_one_of = (is_operation<Operation, Kinds> || ...);

template <class Operation, class T> constexpr T identity_value() {
  using limits = std::numeric_limits<T>;
  if constexpr (is_one_of<Operation, minimum>) return limits::has_infinity ? limits::infinity() : limits::max();
  else if constexpr (is_one_of<Operation, maximum>) return limits::lowest();
  else if constexpr (is_one_of<Operation, std::multiplies, logical_and>) return T(1);
  else if constexpr (is_one_of<Operation, std::bit_and>) return T(-1);
  else return T();
}
} // namespace detail

template <class Operation, class T>
struct has_known_identity
    : std::bool_constant<detail::is_one_of<Operation, std::plus, std::multiplies, std::bit_and, std::bit_or,
                                           std::bit_xor, minimum, maximum, logical_and, logical_or>> {};
template <class Operation, class T> struct known_identity {
  static constexpr T value = detail::identity_value<Operation, T>();
};
template <class Operation, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Operation, T>::value;
template <class Operation, class T> inline constexpr T known_identity_v = known_identity<Operation, T>::value;

namespace ext::oneapi {
using sycl::plus, sycl::multiplies, sycl::bit_and, sycl::bit_or, sycl::bit_xor, sycl::minimum, sycl::maximum;
}

} // namespace sycl

#endif
