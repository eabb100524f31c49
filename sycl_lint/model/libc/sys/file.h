#ifndef _SYCL_MODEL_LIBC_SYS_FILE_H
#define _SYCL_MODEL_LIBC_SYS_FILE_H

#include <fcntl.h>

extern "C" {
#define LOCK_SH 1
#define LOCK_EX 2
#define LOCK_NB 4
#define LOCK_UN 8
int flock(int, int);
}

#endif
