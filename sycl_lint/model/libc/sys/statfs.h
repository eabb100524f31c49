#ifndef _SYCL_MODEL_LIBC_SYS_STATFS_H
#define _SYCL_MODEL_LIBC_SYS_STATFS_H

#include <sys/types.h>

extern "C" {
struct statfs { long f_type, f_bsize; unsigned long f_blocks, f_bfree, f_bavail, f_files, f_ffree; };
int statfs(const char *, struct statfs *), fstatfs(int, struct statfs *);
}

#endif
