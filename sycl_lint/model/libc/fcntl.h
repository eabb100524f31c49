#ifndef _SYCL_MODEL_LIBC_FCNTL_H
#define _SYCL_MODEL_LIBC_FCNTL_H

#include <sys/stat.h>

extern "C" {
#define O_RDONLY 0
#define O_WRONLY 01
#define O_RDWR 02
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NONBLOCK 04000
#define O_DIRECT 040000
#define O_CLOEXEC 02000000
#define O_SYNC 04010000
#define F_GETFL 3
#define F_SETFL 4
int open(const char *, int, ...), creat(const char *, mode_t), fcntl(int, int, ...);
#define O_LARGEFILE 0
#define O_DIRECTORY 0200000
#define F_GETFD 1
#define F_SETFD 2
#define FD_CLOEXEC 1
#define AT_FDCWD (-100)
#define POSIX_FADV_RANDOM 1
#define POSIX_FADV_SEQUENTIAL 2
#define POSIX_FADV_WILLNEED 3
#define POSIX_FADV_DONTNEED 4
int openat(int, const char *, int, ...), posix_fadvise(int, off_t, off_t, int), posix_fallocate(int, off_t, off_t);
}

#endif
