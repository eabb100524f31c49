#ifndef _SYCL_MODEL_LIBC_SEARCH_H
#define _SYCL_MODEL_LIBC_SEARCH_H

#include <stddef.h>

extern "C" {
void *lfind(const void *, const void *, size_t *, size_t, int (*)(const void *, const void *));
void *tsearch(const void *, void **, int (*)(const void *, const void *));
void *tfind(const void *, void *const *, int (*)(const void *, const void *));
}

#endif
