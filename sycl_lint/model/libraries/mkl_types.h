// Stand-in for the types of MKL's C interface.
#ifndef _SYCL_MODEL_MKL_TYPES_H
#define _SYCL_MODEL_MKL_TYPES_H

#include <mkl_version.h>

#define MKL_INT64 long long
#define MKL_UINT64 unsigned long long
#define MKL_LONG long
#ifndef MKL_INT
#ifdef MKL_ILP64
#define MKL_INT MKL_INT64
#else
#define MKL_INT int
#endif
#endif
#ifndef MKL_UINT
#define MKL_UINT unsigned MKL_INT
#endif
#define MKL_INT8 char
#define MKL_UINT8 unsigned char
#define MKL_INT16 short
#define MKL_INT32 int
#define MKL_F16 unsigned short
#define MKL_BF16 unsigned short

// A program may define these as macros, to use its own complex types.
#ifndef MKL_Complex8
struct MKL_Complex8 { float real, imag; };
#endif
#ifndef MKL_Complex16
struct MKL_Complex16 { double real, imag; };
#endif
struct MKLVersion {
  int MajorVersion, MinorVersion, UpdateVersion, PatchVersion;
  const char *ProductStatus, *Build, *Processor, *Platform;
};
enum MKL_LAYOUT { MKL_ROW_MAJOR = 101, MKL_COL_MAJOR };
enum MKL_TRANSPOSE { MKL_NOTRANS = 111, MKL_TRANS, MKL_CONJTRANS, MKL_CONJ };
enum MKL_UPLO { MKL_UPPER = 121, MKL_LOWER };
enum MKL_DIAG { MKL_NONUNIT = 131, MKL_UNIT };
enum MKL_SIDE { MKL_LEFT = 141, MKL_RIGHT };

#endif
