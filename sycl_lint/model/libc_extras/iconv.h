#ifndef _SYCL_MODEL_LIBC_ICONV_H
#define _SYCL_MODEL_LIBC_ICONV_H

#include <stddef.h>

extern "C" {
typedef void *iconv_t;
iconv_t iconv_open(const char *, const char *);
size_t iconv(iconv_t, char **, size_t *, char **, size_t *);
int iconv_close(iconv_t);
}

#endif
