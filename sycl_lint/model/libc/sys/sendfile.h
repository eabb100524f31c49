#ifndef _SYCL_MODEL_LIBC_SYS_SENDFILE_H
#define _SYCL_MODEL_LIBC_SYS_SENDFILE_H

#include <sys/types.h>

extern "C" {
ssize_t sendfile(int, int, off_t *, size_t);
}

#endif
