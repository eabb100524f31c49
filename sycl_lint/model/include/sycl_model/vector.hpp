// vec and marray. A swizzle is a reference to a vec, which allows every use of the real proxy type.
#ifndef _SYCL_MODEL_VECTOR_HPP
#define _SYCL_MODEL_VECTOR_HPP

namespace sycl::inline _V1 {

namespace detail {
/// How many elements of type T a constructor argument supplies; negative if it cannot be one.
template <class T, class Arg> inline constexpr int width = __is_convertible(const Arg &, T) ? 1 : -1000;
template <class T, class U, int N> inline constexpr int width<T, vec<U, N>> = N;
template <class T, class U, std::size_t N> inline constexpr int width<T, marray<U, N>> = N;

/// The element type of a vec comparison.
template <class T>
using mask_element = std::conditional_t<
    sizeof(T) == 1, std::int8_t,
    std::conditional_t<sizeof(T) == 2, std::int16_t, std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>>;

constexpr int padded(int count) { return count == 3 ? 4 : count; }
constexpr std::size_t vec_alignment(std::size_t bytes) { return bytes < 64 ? bytes : 64; }

namespace base {
/// Members that do not depend on the length, so that each element type pays for them once.
template <class T> struct vec_elements {
#define _MODEL_ELEMENT(name) T &name(); const T &name() const;
  _MODEL_ELEMENT(x) _MODEL_ELEMENT(y) _MODEL_ELEMENT(z) _MODEL_ELEMENT(w)
  _MODEL_ELEMENT(r) _MODEL_ELEMENT(g) _MODEL_ELEMENT(b) _MODEL_ELEMENT(a)
  _MODEL_ELEMENT(s0) _MODEL_ELEMENT(s1) _MODEL_ELEMENT(s2) _MODEL_ELEMENT(s3)
  _MODEL_ELEMENT(s4) _MODEL_ELEMENT(s5) _MODEL_ELEMENT(s6) _MODEL_ELEMENT(s7)
  _MODEL_ELEMENT(s8) _MODEL_ELEMENT(s9) _MODEL_ELEMENT(sA) _MODEL_ELEMENT(sB)
  _MODEL_ELEMENT(sC) _MODEL_ELEMENT(sD) _MODEL_ELEMENT(sE) _MODEL_ELEMENT(sF)
#undef _MODEL_ELEMENT

#define _MODEL_FOUR(p) &p##x() const, &p##y() const, &p##z() const, &p##w() const
#define _MODEL_SIXTEEN(p) _MODEL_FOUR(p##x), _MODEL_FOUR(p##y), _MODEL_FOUR(p##z), _MODEL_FOUR(p##w)
#define _MODEL_SWIZZLES(p)                                                                                             \
  vec<T, 2> _MODEL_FOUR(p);                                                                                            \
  vec<T, 3> _MODEL_SIXTEEN(p);                                                                                         \
  vec<T, 4> _MODEL_SIXTEEN(p##x), _MODEL_SIXTEEN(p##y), _MODEL_SIXTEEN(p##z), _MODEL_SIXTEEN(p##w);
  _MODEL_SWIZZLES(x) _MODEL_SWIZZLES(y) _MODEL_SWIZZLES(z) _MODEL_SWIZZLES(w)
#undef _MODEL_SWIZZLES
#undef _MODEL_SIXTEEN
#undef _MODEL_FOUR
  vec<T, 3> &rgb() const, &bgr() const;
  vec<T, 4> &rgba() const, &bgra() const, &argb() const, &abgr() const;
};
} // namespace base

template <class T> struct native_element { using type = std::conditional_t<__is_arithmetic(T), T, mask_element<T>>; };
template <> struct native_element<half> { using type = _Float16; };
template <> struct native_element<bool> { using type = std::uint8_t; };
} // namespace detail

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class T, int N>
class alignas(detail::vec_alignment(sizeof(T) * detail::padded(N))) vec
    : public detail::vec_elements<std::remove_const_t<T>> {
  T elements[detail::padded(N)];

public:
  using element_type = T;
  using value_type = T;
  using vector_t = typename detail::native_element<std::remove_const_t<T>>::type __attribute__((ext_vector_type(N)));

  vec() = default;
  explicit constexpr vec(const T &) : elements{} {}
  template <class... Args, std::enable_if_t<(0 + ... + detail::width<T, Args>) == N, int> = 0>
  constexpr vec(const Args &...) : elements{} {}
  template <class Native, std::enable_if_t<__is_same(Native, vector_t), long> = 0> vec(Native) {}
  template <class Scalar, std::enable_if_t<__is_convertible(Scalar, T), int> = 0> vec &operator=(const Scalar &) {}
  operator std::conditional_t<N == 1, T, vector_t>() const;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t get_count() { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * detail::padded(N); }
  static constexpr std::size_t get_size() { return byte_size(); }

  T &operator[](int);
  const T &operator[](int) const;
  template <class To, rounding_mode = rounding_mode::automatic> vec<To, N> convert() const;
  template <class To> To as() const {}
  template <int... Indices> vec<T, sizeof...(Indices)> &swizzle() const;
  vec<T, (N + 1) / 2> &lo() const, &hi() const, &odd() const, &even() const;

  template <access::address_space = access::address_space::generic_space, access::decorated = access::decorated::no,
            class Pointer>
  void load(std::size_t, Pointer) {}
  template <access::address_space = access::address_space::generic_space, access::decorated = access::decorated::no,
            class Pointer>
  void store(std::size_t, Pointer) const {}
};
template <class T, class... Rest> vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

template <class T, std::size_t N> class marray {
  T elements[N];

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  constexpr marray() : elements{} {}
  explicit constexpr marray(const T &) : elements{} {}
  template <class... Args, std::enable_if_t<(0 + ... + detail::width<T, Args>) == int(N), int> = 0>
  constexpr marray(const Args &...) : elements{} {}
  marray &operator=(const T &) {}
  operator detail::only_if<N == 1, T>() const {}

  static constexpr std::size_t size() noexcept { return N; }
  T &operator[](std::size_t) {}
  const T &operator[](std::size_t) const {}
  T *begin() {}
  T *end() {}
  const T *begin() const {}
  const T *end() const {}
};
template <class T, class... Rest> marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

// Templates, as in DPC++, so that an operator that the user defines for one vector type is preferred.
#define _MODEL_BINARY(V, Size, op, ...)                                                                                \
  template <class T, Size N> __VA_ARGS__ operator op(const V<T, N> &, const V<T, N> &);                                \
  template <class T, Size N, class S, detail::if_scalar<S, T> = 0>                                                     \
  __VA_ARGS__ operator op(const V<T, N> &, const S &) {}                                                               \
  template <class T, Size N, class S, detail::if_scalar<S, T> = 0>                                                     \
  __VA_ARGS__ operator op(const S &, const V<T, N> &) {}
#define _MODEL_ARITHMETIC(V, Size, op)                                                                                 \
  _MODEL_BINARY(V, Size, op, V<T, N>)                                                                                  \
  template <class T, Size N> V<T, N> &operator op##=(V<T, N> &, const V<T, N> &);                                      \
  template <class T, Size N> V<T, N> &operator op##=(V<T, N> &, const detail::identity_t<T> &);
#define _MODEL_OPERATORS(V, Size, ...)                                                                                 \
  _MODEL_ARITHMETIC(V, Size, +) _MODEL_ARITHMETIC(V, Size, -) _MODEL_ARITHMETIC(V, Size, *)                            \
  _MODEL_ARITHMETIC(V, Size, /) _MODEL_ARITHMETIC(V, Size, %) _MODEL_ARITHMETIC(V, Size, &)                            \
  _MODEL_ARITHMETIC(V, Size, |) _MODEL_ARITHMETIC(V, Size, ^)                                                          \
  _MODEL_ARITHMETIC(V, Size, <<) _MODEL_ARITHMETIC(V, Size, >>)                                                        \
  _MODEL_BINARY(V, Size, ==, __VA_ARGS__) _MODEL_BINARY(V, Size, !=, __VA_ARGS__)                                      \
  _MODEL_BINARY(V, Size, <, __VA_ARGS__) _MODEL_BINARY(V, Size, >, __VA_ARGS__)                                        \
  _MODEL_BINARY(V, Size, <=, __VA_ARGS__) _MODEL_BINARY(V, Size, >=, __VA_ARGS__)                                      \
  _MODEL_BINARY(V, Size, &&, __VA_ARGS__) _MODEL_BINARY(V, Size, ||, __VA_ARGS__)                                      \
  template <class T, Size N> __VA_ARGS__ operator!(const V<T, N> &);                                                   \
  template <class T, Size N> V<T, N> operator+(const V<T, N> &);                                                       \
  template <class T, Size N> V<T, N> operator-(const V<T, N> &);                                                       \
  template <class T, Size N> V<T, N> operator~(const V<T, N> &);                                                       \
  template <class T, Size N> V<T, N> &operator++(V<T, N> &);                                                           \
  template <class T, Size N> V<T, N> &operator--(V<T, N> &);                                                           \
  template <class T, Size N> V<T, N> operator++(V<T, N> &, int);                                                       \
  template <class T, Size N> V<T, N> operator--(V<T, N> &, int);
namespace detail {
template <class Scalar, class T> using if_scalar = std::enable_if_t<__is_convertible(Scalar, T), int>;
}
_MODEL_OPERATORS(vec, int, vec<detail::mask_element<T>, N>)
_MODEL_OPERATORS(marray, std::size_t, marray<bool, N>)
#undef _MODEL_OPERATORS
#undef _MODEL_ARITHMETIC
#undef _MODEL_BINARY

#define _MODEL_ALIAS(name, T, N) using name##N = vec<T, N>; using m##name##N = marray<T, N>;
#define _MODEL_ALIASES(name, T)                                                                                        \
  _MODEL_ALIAS(name, T, 2) _MODEL_ALIAS(name, T, 3) _MODEL_ALIAS(name, T, 4) _MODEL_ALIAS(name, T, 8)                  \
  _MODEL_ALIAS(name, T, 16)
_MODEL_ALIASES(char, std::int8_t) _MODEL_ALIASES(schar, schar) _MODEL_ALIASES(uchar, uchar)
_MODEL_ALIASES(short, short) _MODEL_ALIASES(ushort, ushort) _MODEL_ALIASES(int, int) _MODEL_ALIASES(uint, uint)
_MODEL_ALIASES(long, long) _MODEL_ALIASES(ulong, ulong) _MODEL_ALIASES(longlong, longlong)
_MODEL_ALIASES(ulonglong, ulonglong) _MODEL_ALIASES(half, half) _MODEL_ALIASES(float, float)
_MODEL_ALIASES(double, double)
_MODEL_ALIASES(cl_char, std::int8_t) _MODEL_ALIASES(cl_uchar, uchar) _MODEL_ALIASES(cl_short, short)
_MODEL_ALIASES(cl_ushort, ushort) _MODEL_ALIASES(cl_int, int) _MODEL_ALIASES(cl_uint, uint)
_MODEL_ALIASES(cl_long, long) _MODEL_ALIASES(cl_ulong, ulong) _MODEL_ALIASES(cl_half, half)
_MODEL_ALIASES(cl_float, float) _MODEL_ALIASES(cl_double, double)
using mbool2 = marray<bool, 2>;
using mbool3 = marray<bool, 3>;
using mbool4 = marray<bool, 4>;
using mbool8 = marray<bool, 8>;
using mbool16 = marray<bool, 16>;
#undef _MODEL_ALIASES
#undef _MODEL_ALIAS

namespace opencl {
using cl_bool = bool;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;
} // namespace opencl
using opencl::cl_bool, opencl::cl_char, opencl::cl_uchar, opencl::cl_short, opencl::cl_ushort, opencl::cl_int;
using opencl::cl_uint, opencl::cl_long, opencl::cl_ulong, opencl::cl_half, opencl::cl_float, opencl::cl_double;
using namespace opencl;

} // namespace sycl

#endif
