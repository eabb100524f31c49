// Clang's own <limits.h> has the ISO C limits and includes this file for the POSIX ones.
#ifndef _SYCL_MODEL_LIBC_LIMITS_H
#define _SYCL_MODEL_LIBC_LIMITS_H

#define PATH_MAX 4096
#define NAME_MAX 255
#define HOST_NAME_MAX 64
#define LINE_MAX 2048
#define PIPE_BUF 4096
#define SSIZE_MAX __LONG_MAX__
#define IOV_MAX 1024
#define PTHREAD_STACK_MIN 16384
#define LONG_LONG_MAX __LONG_LONG_MAX__
#define LONG_LONG_MIN (-__LONG_LONG_MAX__ - 1LL)
#define ULONG_LONG_MAX (__LONG_LONG_MAX__ * 2ULL + 1ULL)
#define MB_LEN_MAX 16

#endif
