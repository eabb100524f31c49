#ifndef _SYCL_MODEL_LIBC_SYS_EVENTFD_H
#define _SYCL_MODEL_LIBC_SYS_EVENTFD_H

#include <stdint.h>

extern "C" {
#define EFD_NONBLOCK 04000
#define EFD_CLOEXEC 02000000
typedef uint64_t eventfd_t;
int eventfd(unsigned, int), eventfd_read(int, eventfd_t *), eventfd_write(int, eventfd_t);
}

#endif
