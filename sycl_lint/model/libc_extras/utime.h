#ifndef _SYCL_MODEL_LIBC_UTIME_H
#define _SYCL_MODEL_LIBC_UTIME_H

#include <sys/types.h>

extern "C" {
struct utimbuf { time_t actime, modtime; };
int utime(const char *, const utimbuf *);
}

#endif
