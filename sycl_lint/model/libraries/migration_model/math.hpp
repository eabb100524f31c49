// The arithmetic helpers that the dpct and syclcompat stand-ins share.
#ifndef _SYCL_MODEL_MIGRATION_MODEL_MATH_HPP
#define _SYCL_MODEL_MIGRATION_MODEL_MATH_HPP

namespace migration_model {

template <class A, class B> std::common_type_t<A, B> min(A, B);
template <class A, class B> std::common_type_t<A, B> max(A, B);
template <class A, class B> std::conditional_t<std::is_floating_point_v<A>, A, double> pow(A, B);
template <class T> T clamp(T, T, T);
template <class T> T reverse_bits(T);
template <class T> int ffs(T);
template <class A, class B, class C> std::common_type_t<A, B> dp4a(A, B, C);
unsigned byte_level_permute(unsigned, unsigned, unsigned);
template <class T> T relu(T);
template <class T> T cbrt(T);
template <class T> T cabs(sycl::vec<T, 2>);
template <class T> sycl::vec<T, 2> conj(sycl::vec<T, 2>);
template <class T> sycl::vec<T, 2> cmul(sycl::vec<T, 2>, sycl::vec<T, 2>);
template <class T> sycl::vec<T, 2> cdiv(sycl::vec<T, 2>, sycl::vec<T, 2>);
template <class A, class B> std::common_type_t<A, B> fmax_nan(A, B);
template <class A, class B> std::common_type_t<A, B> fmin_nan(A, B);
template <class A, class B, class C> std::common_type_t<A, B> dp2a_lo(A, B, C);
template <class A, class B, class C> std::common_type_t<A, B> dp2a_hi(A, B, C);
template <class T> using comparison_t = std::conditional_t<std::is_convertible_v<T, float>, bool, T>;
#define _MODEL_COMPARE(name)                                                                                           \
  template <class T, class Order> comparison_t<T> name(T, T, Order) {}                                                 \
  template <class T, class Order> bool name##_both(T, T, Order) {}                                                     \
  template <class T, class Order> unsigned name##_mask(T, T, Order) {}
_MODEL_COMPARE(compare) _MODEL_COMPARE(unordered_compare)
#undef _MODEL_COMPARE
template <class T> std::enable_if_t<T::size() == 2, T> isnan(T);
template <class T> T cmul_add(T, T, T);
template <class T> T length(const T *, int);
float fast_length(const float *, int);
unsigned funnelshift_l(unsigned, unsigned, unsigned), funnelshift_lc(unsigned, unsigned, unsigned);
unsigned funnelshift_r(unsigned, unsigned, unsigned), funnelshift_rc(unsigned, unsigned, unsigned);
std::uint32_t ternary_logic_op(std::uint32_t, std::uint32_t, std::uint32_t, std::uint8_t table);
template <class T> T bfe(T, unsigned start, unsigned bits);
template <class T> T bfi(T, T, unsigned start, unsigned bits);

// PTX's video instructions.
#define _MODEL_EXTEND(name) template <class Result, class... Args> Result extend_##name(Args...) {}
#define _MODEL_SCALAR(name) _MODEL_EXTEND(name) _MODEL_EXTEND(name##_sat)
#define _MODEL_LANES(name) _MODEL_SCALAR(name) _MODEL_EXTEND(name##_add)
#define _MODEL_VIDEO(name) _MODEL_SCALAR(name) _MODEL_LANES(v##name##2) _MODEL_LANES(v##name##4)
_MODEL_VIDEO(add) _MODEL_VIDEO(sub) _MODEL_VIDEO(absdiff) _MODEL_VIDEO(min) _MODEL_VIDEO(max)
_MODEL_LANES(vavrg2) _MODEL_LANES(vavrg4)
_MODEL_EXTEND(shl_clamp) _MODEL_EXTEND(shl_wrap) _MODEL_EXTEND(shl_sat_clamp) _MODEL_EXTEND(shl_sat_wrap)
_MODEL_EXTEND(shr_clamp) _MODEL_EXTEND(shr_wrap) _MODEL_EXTEND(shr_sat_clamp) _MODEL_EXTEND(shr_sat_wrap)
#undef _MODEL_VIDEO
#undef _MODEL_LANES
#undef _MODEL_SCALAR
#undef _MODEL_EXTEND
#define _MODEL_COMPARE(name) template <class... Args> unsigned extend_##name(Args...) {}
_MODEL_COMPARE(vcompare2) _MODEL_COMPARE(vcompare2_add) _MODEL_COMPARE(vcompare4) _MODEL_COMPARE(vcompare4_add)
#undef _MODEL_COMPARE

template <class T> T bfe_safe(T, unsigned start, unsigned bits);
template <class T> T bfi_safe(T, T, unsigned start, unsigned bits);
#define _MODEL_PACKED(name) template <class Lanes, class... Args> unsigned vectorized_##name(Args...) {}
_MODEL_PACKED(unary) _MODEL_PACKED(binary) _MODEL_PACKED(min) _MODEL_PACKED(max) _MODEL_PACKED(isgreater)
_MODEL_PACKED(sum_abs_diff) _MODEL_PACKED(ternary) _MODEL_PACKED(binary_with_pred) _MODEL_PACKED(with_pred)
#undef _MODEL_PACKED
#define _MODEL_OPERATION(name)                                                                                         \
  struct name {                                                                                                        \
    template <class T, class... Rest> T operator()(T, Rest...) const {}                                                \
  };
_MODEL_OPERATION(abs) _MODEL_OPERATION(abs_diff) _MODEL_OPERATION(add_sat) _MODEL_OPERATION(sub_sat)
_MODEL_OPERATION(hadd) _MODEL_OPERATION(rhadd) _MODEL_OPERATION(minimum) _MODEL_OPERATION(maximum)
#undef _MODEL_OPERATION
int cast_double_to_int(double, bool high = true);
double cast_ints_to_double(int high, int low);

} // namespace migration_model

#endif
