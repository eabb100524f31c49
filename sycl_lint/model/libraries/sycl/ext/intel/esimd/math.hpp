// Stand-in for explicit SIMD's arithmetic functions.
#ifndef _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_MATH_HPP
#define _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_MATH_HPP

#include <sycl/ext/intel/esimd/simd.hpp>

namespace sycl::inline _V1::ext::intel::esimd {

#define _MODEL_MATH(name)                                                                                              \
  template <class T, int N, class... Rest> simd<T, N> name(const simd<T, N> &, const Rest &...) {}                     \
  template <class T, class... Rest, if_scalar<T> = 0> T name(T, const Rest &...) {}
_MODEL_MATH(abs) _MODEL_MATH(min) _MODEL_MATH(max) _MODEL_MATH(clamp) _MODEL_MATH(inv) _MODEL_MATH(exp)
_MODEL_MATH(exp2) _MODEL_MATH(log) _MODEL_MATH(log2) _MODEL_MATH(sqrt) _MODEL_MATH(rsqrt) _MODEL_MATH(sin)
_MODEL_MATH(cos) _MODEL_MATH(pow) _MODEL_MATH(rndd) _MODEL_MATH(rndu) _MODEL_MATH(rnde) _MODEL_MATH(rndz)
_MODEL_MATH(floor) _MODEL_MATH(ceil) _MODEL_MATH(trunc) _MODEL_MATH(merge) _MODEL_MATH(cbit)
_MODEL_MATH(sqrt_ieee) _MODEL_MATH(div_ieee) _MODEL_MATH(fbl) _MODEL_MATH(fbh) _MODEL_MATH(addc) _MODEL_MATH(subb)

// The result's element type may be given.
#define _MODEL_SHIFT(name)                                                                                             \
  template <class To, class From, int N, class... Rest> simd<To, N> name(const simd<From, N> &, const Rest &...) {}    \
  template <class To, class From, class... Rest, std::enable_if_t<std::is_integral_v<From>, int> = 0>                  \
  To name(From, const Rest &...) {}
_MODEL_SHIFT(shl) _MODEL_SHIFT(shr) _MODEL_SHIFT(lsr) _MODEL_SHIFT(asr) _MODEL_SHIFT(rol) _MODEL_SHIFT(ror)
#undef _MODEL_SHIFT
#define _MODEL_ROUND(name)                                                                                             \
  template <class To, int N, class... Rest>                                                                            \
  simd<std::enable_if_t<!std::is_same_v<To, float>, To>, N> name(const simd<float, N> &, const Rest &...) {}
_MODEL_ROUND(floor) _MODEL_ROUND(ceil) _MODEL_ROUND(trunc) _MODEL_ROUND(rndd) _MODEL_ROUND(rndu) _MODEL_ROUND(rnde)
_MODEL_ROUND(rndz)
#undef _MODEL_ROUND
template <class To, class From, int N>
simd<std::enable_if_t<!std::is_same_v<To, From>, To>, N> abs(const simd<From, N> &);

// Programs call these, though they are not public.
namespace detail {
template <class To, class From, int N> To sum(const simd<From, N> &);
template <class To, class From, int N> To prod(const simd<From, N> &);
} // namespace detail
template <class To, class From, int N> simd<To, N> convert(const simd<From, N> &);
template <class To, class From, int N> simd<To, N> saturate(const simd<From, N> &);
template <class To, class From, int N, class Op> To reduce(const simd<From, N> &, Op) {}
template <class To, class From, int N> To hmax(const simd<From, N> &);
template <class To, class From, int N> To hmin(const simd<From, N> &);
template <class To, class A, class B, class C, int N, class... Saturation>
simd<To, N> dp4a(const simd<A, N> &, const simd<B, N> &, const simd<C, N> &, Saturation...);


template <class T, int N> unsigned ballot(const simd<T, N> &);
template <int N> unsigned pack_mask(const simd_mask<N> &);
template <int N> simd_mask<N> unpack_mask(unsigned);
std::uint64_t rdtsc();

enum class bfn_t : std::uint8_t { x = 0xaa, y = 0xcc, z = 0xf0 };
constexpr bfn_t operator~(bfn_t a) { return bfn_t(~int(a) & 0xff); }
constexpr bfn_t operator&(bfn_t a, bfn_t b) { return bfn_t(int(a) & int(b)); }
constexpr bfn_t operator|(bfn_t a, bfn_t b) { return bfn_t(int(a) | int(b)); }
constexpr bfn_t operator^(bfn_t a, bfn_t b) { return bfn_t(int(a) ^ int(b)); }
template <bfn_t, class T, int N> simd<T, N> bfn(const simd<T, N> &, const simd<T, N> &, const simd<T, N> &);
template <bfn_t, class T, if_scalar<T> = 0> T bfn(T, T, T);

} // namespace sycl::ext::intel::esimd

namespace sycl::inline _V1::ext::intel::experimental::esimd {

using intel::esimd::if_scalar, intel::esimd::simd;
_MODEL_MATH(acos) _MODEL_MATH(asin) _MODEL_MATH(atan) _MODEL_MATH(atan2) _MODEL_MATH(atan2_fast) _MODEL_MATH(tanh)
_MODEL_MATH(tanh_cody_waite) _MODEL_MATH(sin_emu) _MODEL_MATH(cos_emu) _MODEL_MATH(sincos) _MODEL_MATH(fma)
_MODEL_MATH(fmod) _MODEL_MATH(frem) _MODEL_MATH(frc) _MODEL_MATH(clz) _MODEL_MATH(ctz) _MODEL_MATH(lzd)
_MODEL_MATH(popcount) _MODEL_MATH(bf_extract) _MODEL_MATH(bf_insert) _MODEL_MATH(bf_reverse) _MODEL_MATH(dp4)
_MODEL_MATH(imul)
template <int N> simd<half, N> srnd(const simd<float, N> &, const simd<std::uint16_t, N> &);

} // namespace sycl::ext::intel::experimental::esimd

#undef _MODEL_MATH

#endif
