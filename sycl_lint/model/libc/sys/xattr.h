#ifndef _SYCL_MODEL_LIBC_SYS_XATTR_H
#define _SYCL_MODEL_LIBC_SYS_XATTR_H

#include <sys/types.h>

extern "C" {
ssize_t getxattr(const char *, const char *, void *, size_t);
int setxattr(const char *, const char *, const void *, size_t, int);
}

#endif
