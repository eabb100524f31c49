// Intel's counterparts of CUDA's math intrinsics.
#ifndef _SYCL_MODEL_INTEL_MATH_HPP
#define _SYCL_MODEL_INTEL_MATH_HPP

namespace sycl::inline _V1::ext::intel::math {

#define _MODEL_ROUNDED(Result, name, ...)                                                                              \
  template <class = void> Result name##_rd(__VA_ARGS__);                                                               \
  template <class = void> Result name##_rn(__VA_ARGS__);                                                               \
  template <class = void> Result name##_ru(__VA_ARGS__);                                                               \
  template <class = void> Result name##_rz(__VA_ARGS__);
#define _MODEL_ARITHMETIC(T, p)                                                                                        \
  _MODEL_ROUNDED(T, p##add, T, T) _MODEL_ROUNDED(T, p##sub, T, T) _MODEL_ROUNDED(T, p##mul, T, T)                      \
  _MODEL_ROUNDED(T, p##div, T, T) _MODEL_ROUNDED(T, p##rcp, T) _MODEL_ROUNDED(T, p##sqrt, T)
#define _MODEL_BOTH_WAYS(T, name, Integer, integer)                                                                    \
  _MODEL_ROUNDED(Integer, name##2##integer, T) _MODEL_ROUNDED(T, integer##2##name, Integer)
#define _MODEL_CONVERSIONS(T, name)                                                                                    \
  _MODEL_BOTH_WAYS(T, name, int, int) _MODEL_BOTH_WAYS(T, name, unsigned, uint)                                        \
  _MODEL_BOTH_WAYS(T, name, long long, ll) _MODEL_BOTH_WAYS(T, name, unsigned long long, ull)
_MODEL_ARITHMETIC(float, f) _MODEL_ARITHMETIC(double, d)
_MODEL_ROUNDED(float, fmaf, float, float, float) _MODEL_ROUNDED(double, fma, double, double, double)
_MODEL_CONVERSIONS(float, float) _MODEL_CONVERSIONS(double, double) _MODEL_CONVERSIONS(half, half)
_MODEL_ROUNDED(half, float2half, float) _MODEL_ROUNDED(float, double2float, double)
_MODEL_ROUNDED(oneapi::bfloat16, float2bfloat16, float)
_MODEL_CONVERSIONS(oneapi::bfloat16, bfloat16)
_MODEL_BOTH_WAYS(half, half, short, short)
_MODEL_BOTH_WAYS(half, half, unsigned short, ushort)
_MODEL_BOTH_WAYS(oneapi::bfloat16, bfloat16, short, short)
_MODEL_BOTH_WAYS(oneapi::bfloat16, bfloat16, unsigned short, ushort)
#undef _MODEL_CONVERSIONS
#undef _MODEL_BOTH_WAYS
#undef _MODEL_ARITHMETIC
#undef _MODEL_ROUNDED

#define _MODEL_FIXED(Result, name, ...) template <class = void> Result name(__VA_ARGS__);
_MODEL_FIXED(int, float_as_int, float) _MODEL_FIXED(unsigned, float_as_uint, float)
_MODEL_FIXED(float, int_as_float, int) _MODEL_FIXED(float, uint_as_float, unsigned)
_MODEL_FIXED(long long, double_as_longlong, double) _MODEL_FIXED(double, longlong_as_double, long long)
_MODEL_FIXED(int, double2hiint, double) _MODEL_FIXED(int, double2loint, double)
_MODEL_FIXED(double, hiloint2double, int, int) _MODEL_FIXED(float, half2float, half)
_MODEL_FIXED(float, bfloat162float, oneapi::bfloat16) _MODEL_FIXED(oneapi::bfloat16, float2bfloat16, float)
_MODEL_FIXED(unsigned, byte_perm, unsigned, unsigned, unsigned) _MODEL_FIXED(unsigned, brev, unsigned)
_MODEL_FIXED(int, clz, int) _MODEL_FIXED(int, clzll, long long) _MODEL_FIXED(int, ffs, int)
_MODEL_FIXED(int, ffsll, long long) _MODEL_FIXED(int, popc, unsigned) _MODEL_FIXED(int, popcll, unsigned long long)
_MODEL_FIXED(half, double2half, double) _MODEL_FIXED(oneapi::bfloat16, double2bfloat16, double)
_MODEL_FIXED(short, bfloat16_as_short, oneapi::bfloat16)
_MODEL_FIXED(unsigned short, bfloat16_as_ushort, oneapi::bfloat16)
_MODEL_FIXED(oneapi::bfloat16, short_as_bfloat16, short)
_MODEL_FIXED(oneapi::bfloat16, ushort_as_bfloat16, unsigned short)
_MODEL_FIXED(unsigned long long, brevll, unsigned long long) _MODEL_FIXED(int, mul24, int, int)
_MODEL_FIXED(unsigned, umul24, unsigned, unsigned) _MODEL_FIXED(int, mulhi, int, int)
_MODEL_FIXED(unsigned, umulhi, unsigned, unsigned) _MODEL_FIXED(long long, mul64hi, long long, long long)
_MODEL_FIXED(unsigned long long, umul64hi, unsigned long long, unsigned long long)
_MODEL_FIXED(unsigned, sad, int, int, unsigned) _MODEL_FIXED(unsigned, usad, unsigned, unsigned, unsigned)
_MODEL_FIXED(int, rhadd, int, int) _MODEL_FIXED(unsigned, uhadd, unsigned, unsigned)
_MODEL_FIXED(unsigned, urhadd, unsigned, unsigned)
#undef _MODEL_FIXED

#define _MODEL_F(name, ...) template <class T> T name(T, ##__VA_ARGS__);
_MODEL_F(saturate) _MODEL_F(ceil) _MODEL_F(floor) _MODEL_F(inv) _MODEL_F(rint) _MODEL_F(sqrt) _MODEL_F(rsqrt)
_MODEL_F(trunc) _MODEL_F(exp10) _MODEL_F(rcp64h) _MODEL_F(erfinv) _MODEL_F(erfcinv) _MODEL_F(erfcx)
_MODEL_F(cdfnorm) _MODEL_F(cdfnorminv) _MODEL_F(cyl_bessel_i0) _MODEL_F(cyl_bessel_i1) _MODEL_F(j0) _MODEL_F(j1)
_MODEL_F(y0) _MODEL_F(y1) _MODEL_F(copysign, T) _MODEL_F(hneg) _MODEL_F(habs) _MODEL_F(hadd, T) _MODEL_F(hsub, T)
_MODEL_F(hmul, T) _MODEL_F(hdiv, T) _MODEL_F(hmax, T) _MODEL_F(hmin, T) _MODEL_F(hfma, T, T) _MODEL_F(hadd2, T)
_MODEL_F(hsub2, T) _MODEL_F(hmul2, T) _MODEL_F(h2div, T) _MODEL_F(hmax2, T) _MODEL_F(hmin2, T) _MODEL_F(hfma2, T, T)
_MODEL_F(cbrt) _MODEL_F(rcbrt) _MODEL_F(cospi) _MODEL_F(sinpi) _MODEL_F(lgamma) _MODEL_F(tgamma) _MODEL_F(logb)
_MODEL_F(round) _MODEL_F(normcdf) _MODEL_F(normcdfinv) _MODEL_F(habs2) _MODEL_F(hneg2) _MODEL_F(fdim, T)
_MODEL_F(fmod, T) _MODEL_F(remainder, T) _MODEL_F(nextafter, T) _MODEL_F(rhypot, T) _MODEL_F(hadd_sat, T)
_MODEL_F(hsub_sat, T) _MODEL_F(hmul_sat, T) _MODEL_F(hadd2_sat, T) _MODEL_F(hsub2_sat, T) _MODEL_F(hmul2_sat, T)
_MODEL_F(hmax_nan, T) _MODEL_F(hmin_nan, T) _MODEL_F(hmax2_nan, T) _MODEL_F(hmin2_nan, T) _MODEL_F(norm3d, T, T)
_MODEL_F(rnorm3d, T, T) _MODEL_F(hfma_sat, T, T) _MODEL_F(hfma2_sat, T, T) _MODEL_F(hfma_relu, T, T)
_MODEL_F(hfma2_relu, T, T) _MODEL_F(hcmadd, T, T) _MODEL_F(norm4d, T, T, T) _MODEL_F(rnorm4d, T, T, T)
_MODEL_F(powi, int) _MODEL_F(ldexp, int) _MODEL_F(scalbn, int) _MODEL_F(frexp, int *) _MODEL_F(modf, T *)
_MODEL_F(max, T) _MODEL_F(min, T) _MODEL_F(umax, T) _MODEL_F(umin, T) _MODEL_F(llmax, T) _MODEL_F(llmin, T)
_MODEL_F(ullmax, T) _MODEL_F(ullmin, T) _MODEL_F(remquo, T, int *) _MODEL_F(sigmoid)
template <class T> T jn(int, T);
template <class T> T yn(int, T);
template <class T> T norm(int, const T *);
template <class T> T rnorm(int, const T *);
template <class T> void sincospi(T, T *, T *);
#define _MODEL_GIVES(Result, name) template <class T> Result name(T);
_MODEL_GIVES(int, ilogb) _MODEL_GIVES(int, isfinite) _MODEL_GIVES(int, isinf) _MODEL_GIVES(int, isnan)
_MODEL_GIVES(int, signbit) _MODEL_GIVES(long, lrint) _MODEL_GIVES(long, lround) _MODEL_GIVES(long long, llrint)
_MODEL_GIVES(long long, llround) _MODEL_GIVES(double, nan) _MODEL_GIVES(float, nanf)
#undef _MODEL_GIVES

#define _MODEL_GRADED                                                                                                  \
  _MODEL_F(acos) _MODEL_F(acosh) _MODEL_F(asin) _MODEL_F(asinh) _MODEL_F(atan) _MODEL_F(atanh) _MODEL_F(cos)           \
  _MODEL_F(cosh) _MODEL_F(erf) _MODEL_F(erfc) _MODEL_F(exp) _MODEL_F(exp2) _MODEL_F(expm1) _MODEL_F(log)               \
  _MODEL_F(log10) _MODEL_F(log1p) _MODEL_F(log2) _MODEL_F(sin) _MODEL_F(sinh) _MODEL_F(tan) _MODEL_F(tanh)             \
  _MODEL_F(atan2, T) _MODEL_F(hypot, T) _MODEL_F(pow, T)                                                               \
  template <class T> void sincos(T, T *, T *);
_MODEL_GRADED
// The same at high, low and enhanced-performance accuracy.
namespace ha { _MODEL_GRADED _MODEL_F(exp10) }
namespace la { _MODEL_GRADED _MODEL_F(exp10) }
namespace ep { _MODEL_GRADED _MODEL_F(exp10) }
#undef _MODEL_GRADED
#undef _MODEL_F

#define _MODEL_COMPARE(name)                                                                                           \
  template <class T> bool h##name(T, T);                                                                               \
  template <class T> T h##name##2(T, T);                                                                               \
  template <class T> bool hb##name##2(T, T);
_MODEL_COMPARE(eq) _MODEL_COMPARE(equ) _MODEL_COMPARE(ne) _MODEL_COMPARE(neu) _MODEL_COMPARE(lt) _MODEL_COMPARE(ltu)
_MODEL_COMPARE(le) _MODEL_COMPARE(leu) _MODEL_COMPARE(gt) _MODEL_COMPARE(gtu) _MODEL_COMPARE(ge) _MODEL_COMPARE(geu)
#undef _MODEL_COMPARE
template <class T> bool hisnan(T);
template <class T> bool hisinf(T);
template <class T> T hisnan2(T);

// Operations on two or four integers that are packed into one.
#define _MODEL_V(name) template <class = void, class... Operands> unsigned name(Operands...);
_MODEL_V(vabs2) _MODEL_V(vabs4) _MODEL_V(vabsdiffs2) _MODEL_V(vabsdiffs4) _MODEL_V(vabsdiffu2) _MODEL_V(vabsdiffu4)
_MODEL_V(vabsss2) _MODEL_V(vabsss4) _MODEL_V(vadd2) _MODEL_V(vadd4) _MODEL_V(vaddss2) _MODEL_V(vaddss4)
_MODEL_V(vaddus2) _MODEL_V(vaddus4) _MODEL_V(vavgs2) _MODEL_V(vavgs4) _MODEL_V(vavgu2) _MODEL_V(vavgu4)
_MODEL_V(vcmpeq2) _MODEL_V(vcmpeq4) _MODEL_V(vcmpges2) _MODEL_V(vcmpges4) _MODEL_V(vcmpgeu2) _MODEL_V(vcmpgeu4)
_MODEL_V(vcmpgts2) _MODEL_V(vcmpgts4) _MODEL_V(vcmpgtu2) _MODEL_V(vcmpgtu4) _MODEL_V(vcmples2) _MODEL_V(vcmples4)
_MODEL_V(vcmpleu2) _MODEL_V(vcmpleu4) _MODEL_V(vcmplts2) _MODEL_V(vcmplts4) _MODEL_V(vcmpltu2) _MODEL_V(vcmpltu4)
_MODEL_V(vcmpne2) _MODEL_V(vcmpne4) _MODEL_V(vhaddu2) _MODEL_V(vhaddu4) _MODEL_V(viaddmax_s16x2)
_MODEL_V(viaddmax_s16x2_relu) _MODEL_V(viaddmax_s32) _MODEL_V(viaddmax_s32_relu) _MODEL_V(viaddmax_u16x2)
_MODEL_V(viaddmax_u32) _MODEL_V(viaddmin_s16x2) _MODEL_V(viaddmin_s16x2_relu) _MODEL_V(viaddmin_s32)
_MODEL_V(viaddmin_s32_relu) _MODEL_V(viaddmin_u16x2) _MODEL_V(viaddmin_u32) _MODEL_V(vibmax_s16x2) _MODEL_V(vibmax_s32)
_MODEL_V(vibmax_u16x2) _MODEL_V(vibmax_u32) _MODEL_V(vibmin_s16x2) _MODEL_V(vibmin_s32) _MODEL_V(vibmin_u16x2)
_MODEL_V(vibmin_u32) _MODEL_V(vimax3_s16x2) _MODEL_V(vimax3_s16x2_relu) _MODEL_V(vimax3_s32) _MODEL_V(vimax3_s32_relu)
_MODEL_V(vimax3_u16x2) _MODEL_V(vimax3_u32) _MODEL_V(vimax_s16x2_relu) _MODEL_V(vimax_s32_relu) _MODEL_V(vimin3_s16x2)
_MODEL_V(vimin3_s16x2_relu) _MODEL_V(vimin3_s32) _MODEL_V(vimin3_s32_relu) _MODEL_V(vimin3_u16x2) _MODEL_V(vimin3_u32)
_MODEL_V(vimin_s16x2_relu) _MODEL_V(vimin_s32_relu) _MODEL_V(vmaxs2) _MODEL_V(vmaxs4) _MODEL_V(vmaxu2) _MODEL_V(vmaxu4)
_MODEL_V(vmins2) _MODEL_V(vmins4) _MODEL_V(vminu2) _MODEL_V(vminu4) _MODEL_V(vneg2) _MODEL_V(vneg4) _MODEL_V(vnegss2)
_MODEL_V(vnegss4) _MODEL_V(vsads2) _MODEL_V(vsads4) _MODEL_V(vsadu2) _MODEL_V(vsadu4) _MODEL_V(vseteq2)
_MODEL_V(vseteq4) _MODEL_V(vsetges2) _MODEL_V(vsetges4) _MODEL_V(vsetgeu2) _MODEL_V(vsetgeu4) _MODEL_V(vsetgts2)
_MODEL_V(vsetgts4) _MODEL_V(vsetgtu2) _MODEL_V(vsetgtu4) _MODEL_V(vsetles2) _MODEL_V(vsetles4) _MODEL_V(vsetleu2)
_MODEL_V(vsetleu4) _MODEL_V(vsetlts2) _MODEL_V(vsetlts4) _MODEL_V(vsetltu2) _MODEL_V(vsetltu4) _MODEL_V(vsetne2)
_MODEL_V(vsetne4) _MODEL_V(vsub2) _MODEL_V(vsub4) _MODEL_V(vsubss2) _MODEL_V(vsubss4) _MODEL_V(vsubus2)
_MODEL_V(vsubus4)
#undef _MODEL_V

} // namespace sycl::ext::intel::math

#endif
