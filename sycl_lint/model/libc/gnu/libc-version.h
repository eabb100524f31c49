#ifndef _SYCL_MODEL_LIBC_GNU_LIBC_VERSION_H
#define _SYCL_MODEL_LIBC_GNU_LIBC_VERSION_H

extern "C" {
const char *gnu_get_libc_version();
}

#endif
