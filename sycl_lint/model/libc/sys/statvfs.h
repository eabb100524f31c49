#ifndef _SYCL_MODEL_LIBC_SYS_STATVFS_H
#define _SYCL_MODEL_LIBC_SYS_STATVFS_H

#include <sys/types.h>

extern "C" {
struct statvfs { unsigned long f_bsize, f_frsize, f_blocks, f_bfree, f_bavail, f_files, f_ffree, f_favail; };
int statvfs(const char *, struct statvfs *), fstatvfs(int, struct statvfs *);
}

#endif
