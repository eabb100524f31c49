#ifndef _SYCL_MODEL_LIBC_SYS_RANDOM_H
#define _SYCL_MODEL_LIBC_SYS_RANDOM_H

#include <sys/types.h>

extern "C" {
#define GRND_NONBLOCK 1
#define GRND_RANDOM 2
ssize_t getrandom(void *, size_t, unsigned);
int getentropy(void *, size_t);
}

#endif
