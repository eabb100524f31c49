#ifndef _SYCL_MODEL_LIBC_STDIO_EXT_H
#define _SYCL_MODEL_LIBC_STDIO_EXT_H

#include <stdio.h>

extern "C" {
void __fpurge(FILE *);
size_t __fpending(FILE *);
}

#endif
