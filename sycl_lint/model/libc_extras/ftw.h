#ifndef _SYCL_MODEL_LIBC_FTW_H
#define _SYCL_MODEL_LIBC_FTW_H

#include <sys/stat.h>

extern "C" {
#define FTW_F 0
#define FTW_D 1
#define FTW_PHYS 1
#define FTW_MOUNT 2
#define FTW_DEPTH 8
struct FTW { int base, level; };
int ftw(const char *, int (*)(const char *, const struct stat *, int), int);
int nftw(const char *, int (*)(const char *, const struct stat *, int, FTW *), int, int);
}

#endif
