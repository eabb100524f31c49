#ifndef _SYCL_MODEL_LIBC_MATH_H
#define _SYCL_MODEL_LIBC_MATH_H

#include <features.h>

extern "C" {
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define MAXFLOAT __FLT_MAX__
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 3

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define M_Ef 2.718281828459045f
#define M_LOG2Ef 1.4426950408889634f
#define M_LOG10Ef 0.4342944819032518f
#define M_LN2f 0.6931471805599453f
#define M_LN10f 2.302585092994046f
#define M_PIf 3.141592653589793f
#define M_PI_2f 1.5707963267948966f
#define M_PI_4f 0.7853981633974483f
#define M_1_PIf 0.3183098861837907f
#define M_2_PIf 0.6366197723675814f
#define M_2_SQRTPIf 1.1283791670955126f
#define M_SQRT2f 1.4142135623730951f
#define M_SQRT1_2f 0.7071067811865476f
#define M_El 2.71828182845904523536L
#define M_LOG2El 1.44269504088896340736L
#define M_LOG10El 0.43429448190325182765L
#define M_LN2l 0.69314718055994530942L
#define M_LN10l 2.30258509299404568402L
#define M_PIl 3.14159265358979323846L
#define M_PI_2l 1.57079632679489661923L
#define M_PI_4l 0.78539816339744830962L
#define M_1_PIl 0.31830988618379067154L
#define M_2_PIl 0.63661977236758134308L
#define M_2_SQRTPIl 1.12837916709551257390L
#define M_SQRT2l 1.41421356237309504880L
#define M_SQRT1_2l 0.70710678118654752440L

typedef float float_t;
typedef double double_t;

// The Bessel functions y0, y1 and yn are left out: every file sees this header, and those are common variable names.
#define _MODEL_MATH(T, s)                                                                                              \
  T acos##s(T), asin##s(T), atan##s(T), cos##s(T), sin##s(T), tan##s(T), acosh##s(T), asinh##s(T), atanh##s(T);        \
  T cosh##s(T), sinh##s(T), tanh##s(T), exp##s(T), exp2##s(T), exp10##s(T), expm1##s(T), log##s(T), log10##s(T);       \
  T log1p##s(T), log2##s(T), logb##s(T), cbrt##s(T), fabs##s(T), sqrt##s(T), erf##s(T), erfc##s(T), lgamma##s(T);      \
  T tgamma##s(T), ceil##s(T), floor##s(T), nearbyint##s(T), rint##s(T), round##s(T), trunc##s(T);                      \
  T j0##s(T), j1##s(T), jn##s(int, T), roundeven##s(T), drem##s(T, T), nextup##s(T), nextdown##s(T);                   \
  T atan2##s(T, T), hypot##s(T, T), pow##s(T, T), fmod##s(T, T), remainder##s(T, T), copysign##s(T, T);                \
  T nextafter##s(T, T), fdim##s(T, T), fmax##s(T, T), fmin##s(T, T), fma##s(T, T, T), nexttoward##s(T, long double);   \
  T frexp##s(T, int *), ldexp##s(T, int), modf##s(T, T *), scalbn##s(T, int), scalbln##s(T, long);                     \
  T remquo##s(T, T, int *), nan##s(const char *), lgamma##s##_r(T, int *);                                             \
  int ilogb##s(T), finite##s(T);                                                                                       \
  long lrint##s(T), lround##s(T);                                                                                      \
  long long llrint##s(T), llround##s(T);                                                                               \
  void sincos##s(T, T *, T *);
_MODEL_MATH(double, )
_MODEL_MATH(float, f)
_MODEL_MATH(long double, l)
#undef _MODEL_MATH
int isnanf(float), isinff(float);
}

#endif
