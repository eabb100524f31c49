#ifndef _SYCL_MODEL_LIBC_VALUES_H
#define _SYCL_MODEL_LIBC_VALUES_H

#include <float.h>
#include <limits.h>

#define MAXINT INT_MAX
#define MININT INT_MIN
#define MAXLONG LONG_MAX
#define MINLONG LONG_MIN
#define MAXSHORT SHRT_MAX
#define MAXDOUBLE DBL_MAX
#define MINDOUBLE DBL_MIN
#define MAXFLOAT __FLT_MAX__
#define MINFLOAT FLT_MIN

#endif
