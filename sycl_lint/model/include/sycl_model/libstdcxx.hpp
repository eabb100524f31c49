// What programs can use of libstdc++, the library under DPC++, and not of libc++.
#ifndef _SYCL_MODEL_LIBSTDCXX_HPP
#define _SYCL_MODEL_LIBSTDCXX_HPP

namespace std {
template <class T> constexpr T __gcd(T a, T b) { return b ? std::__gcd<T>(b, a % b) : a; }
template <class T> constexpr T __lg(T n) { return n > 1 ? 1 + std::__lg<T>(n / 2) : 0; }
template <class T> constexpr T *__addressof(T &object) { return __builtin_addressof(object); }
namespace __cxx11 { using std::basic_string, std::string, std::to_string; }
namespace chrono::_V2 { using chrono::high_resolution_clock, chrono::steady_clock, chrono::system_clock; }

// A whole power keeps its precision, where libc++ promotes it to double.
template <class T> complex<T> pow(const complex<T> &, int) {}

// A stream's offset and a duration's count are long in libstdc++ and long long in libc++, so the two must mix.
template <class A, class B> struct __mixed_long {};
template <> struct __mixed_long<long, long long> { using type = long; };
template <> struct __mixed_long<long long, long> { using type = long; };
template <class A, class B> constexpr typename __mixed_long<A, B>::type min(const A &a, const B &b) {
  return b < a ? b : a;
}
template <class A, class B> constexpr typename __mixed_long<A, B>::type max(const A &a, const B &b) {
  return a < b ? b : a;
}
} // namespace std

// Strings of any element, and random characters.
template <class Char> struct std::char_traits : std::__char_traits_base<Char, unsigned long, ~0ul> {
  static int compare(const Char *, const Char *, std::size_t) {}
  static std::size_t length(const Char *) {}
  static const Char *find(const Char *, std::size_t, const Char &) {}
};
template <> struct std::__libcpp_random_is_valid_inttype<char> : std::true_type {};
template <> struct std::__libcpp_random_is_valid_inttype<wchar_t> : std::true_type {};
template <> struct std::__libcpp_random_is_valid_inttype<char16_t> : std::true_type {};
template <> struct std::__libcpp_random_is_valid_inttype<char32_t> : std::true_type {};

// The special functions of C++17, which libc++ lacks. std::beta is left out: it is a common name for a variable.
namespace std {
#define _MODEL_SPECIAL(name)                                                                                           \
  template <class... Args> auto name(Args...) -> __special_result<Args...> {}                                          \
  template <class... Args> float name##f(Args...) {}
template <class... Args>
using __special_result =
    conditional_t<(is_same_v<Args, float> || ...) && !(is_same_v<Args, double> || ...), float, double>;
_MODEL_SPECIAL(assoc_laguerre) _MODEL_SPECIAL(assoc_legendre) _MODEL_SPECIAL(comp_ellint_1)
_MODEL_SPECIAL(comp_ellint_2) _MODEL_SPECIAL(comp_ellint_3) _MODEL_SPECIAL(cyl_bessel_i) _MODEL_SPECIAL(cyl_bessel_j)
_MODEL_SPECIAL(cyl_bessel_k) _MODEL_SPECIAL(cyl_neumann) _MODEL_SPECIAL(ellint_1) _MODEL_SPECIAL(ellint_2)
_MODEL_SPECIAL(ellint_3) _MODEL_SPECIAL(expint) _MODEL_SPECIAL(laguerre) _MODEL_SPECIAL(legendre)
_MODEL_SPECIAL(riemann_zeta) _MODEL_SPECIAL(sph_bessel) _MODEL_SPECIAL(sph_legendre) _MODEL_SPECIAL(sph_neumann)
#undef _MODEL_SPECIAL
} // namespace std

#endif
